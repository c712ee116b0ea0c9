"""Asking a server, or any SHP generator, for moves."""

from __future__ import annotations

import contextlib
import functools
import os
import socket
import ssl
import threading
from typing import TYPE_CHECKING, BinaryIO
from urllib.parse import urlsplit

from hexabang._native import DEFAULT_PORT, MAX_REPLY_BYTES, Choice, Exchange, Game, check_greeting
from hexabang.errors import ProtocolError, Refused

if TYPE_CHECKING:
    from collections.abc import Callable

    from typing_extensions import Self, Unpack

    from hexabang._native import SearchLimits, SolveLimits


class Client:
    """A connection to `HOST`, `HOST:PORT` or `shps://HOST:PORT`.

    It connects when first used, and again after a failure. `timeout` is the longest silence, in seconds; a server
    that is thinking says so every second. `ca_file` is trusted in place of the system's authorities.

    Each process has a connection of its own, whether it got the client by a fork or by `pickle`.
    """

    def __init__(
        self,
        address: str = "localhost",
        *,
        token: str | None = None,
        ca_file: str | None = None,
        timeout: float | None = 30,
    ) -> None:
        parts = urlsplit(address if "://" in address else f"//{address}")
        if not parts.hostname or parts.scheme not in ("", "shp", "shps") or parts.path.strip("/"):
            raise ValueError(f"{address!r} is none of HOST, HOST:PORT and shps://HOST:PORT")
        is_tls = parts.scheme == "shps"
        if ca_file and not is_tls:
            raise ValueError("ca_file needs an address that starts with shps://")
        self._address = (parts.hostname, parts.port or DEFAULT_PORT)
        self._tls = ssl.create_default_context(cafile=ca_file) if is_tls else None
        self._token = token
        self._timeout = timeout
        self._again = functools.partial(Client, address, token=token, ca_file=ca_file, timeout=timeout)
        # By process: one that is forked inherits the socket, and would read another's answers from it.
        self._channels: dict[int, _Channel] = {}

    def search(self, game: Game, **limits: Unpack[SearchLimits]) -> Choice:
        """As `Game.search`, on the server."""
        return self._ask(Exchange.search(game, limits))

    def solve(self, game: Game, **limits: Unpack[SolveLimits]) -> Choice:
        """As `Game.solve`, on the server."""
        return self._ask(Exchange.solve(game, limits))

    def close(self) -> None:
        """Hangs up, which also ends a search. The connections of other processes stay open."""
        self._channel().close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Callable[[], Client], tuple[()]]:
        return self._again, ()

    def _channel(self) -> _Channel:
        return self._channels.setdefault(os.getpid(), _Channel())

    def _ask(self, exchange: Exchange) -> Choice:
        channel = self._channel()
        with channel.lock:
            try:
                (channel.connection or self._connect(channel)).complete(exchange)
            except BaseException as error:
                # After Ctrl-C or a timeout, the answer could still come and be taken for the next one.
                if not isinstance(error, Refused) or error.code == "unauthorized":
                    channel.close()
                raise
        return exchange.choice()

    def _connect(self, channel: _Channel) -> _Connection:
        stream = socket.create_connection(self._address, self._timeout)
        stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if self._tls:
            stream = self._tls.wrap_socket(stream, server_hostname=self._address[0])
        connection = channel.connection = _Connection(stream)
        check_greeting(connection.read_line())
        if self._token:
            connection.complete(Exchange.auth(self._token))
        return connection


class _Channel:
    """The connection of one process, which its threads take turns to use."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.connection: _Connection | None = None

    def close(self) -> None:
        connection, self.connection = self.connection, None
        if connection:
            connection.close()


class _Connection:
    def __init__(self, stream: socket.socket) -> None:
        self._stream = stream
        self._lines: BinaryIO = stream.makefile("rb")

    def complete(self, exchange: Exchange) -> None:
        self._stream.sendall(exchange.request())
        while not exchange.feed(self.read_line()):
            pass

    def read_line(self) -> bytes:
        line = self._lines.readline(MAX_REPLY_BYTES + 2)
        if not line.endswith(b"\n"):
            too_long = len(line) > MAX_REPLY_BYTES
            raise ProtocolError("the server sent too long a line" if too_long else "the server hung up")
        return line

    def close(self) -> None:
        # Closing alone does not hang up while a forked process holds a copy of the socket.
        with contextlib.suppress(OSError):
            self._stream.shutdown(socket.SHUT_RDWR)
        self._lines.close()
        self._stream.close()
