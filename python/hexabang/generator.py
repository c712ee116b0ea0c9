"""A function as a move generator."""

import contextlib
import sys
from collections.abc import Callable, Iterable

from hexabang import _native


def serve(
    choose: Callable[[_native.Game, int], str],
    port: int = _native.DEFAULT_PORT,
    *,
    host: str = "127.0.0.1",
    games: Iterable[str] = _native.GAMES,
    name: str = "python",
) -> None:
    """Answers SHP with the moves of `choose(game, milliseconds)`, until Ctrl-C.

    `choose` is called on this thread, one call at a time, with a game of its own that is not over. If it raises
    or gives an illegal move, the traceback is printed and that request alone fails. Games that are not among
    `games` are refused; a name without a size stands for every size. With port 0 the system picks one.
    """

    def announce(bound_port: int) -> None:
        print(f"listening on {host}:{bound_port}", file=sys.stderr, flush=True)

    names = [games] if isinstance(games, str) else list(games)
    with contextlib.suppress(KeyboardInterrupt):
        _native.serve(choose, (host, port), names, name, announce)
