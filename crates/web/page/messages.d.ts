// What the page and the program say to each other. The Rust side is src/messages.rs.

/** 0 is the player who starts. */
export type Side = 0 | 1;
export type Pair<T> = [T, T];

/** A cell as drawn: x grows to the right and y downward, whichever way a game numbers its rows. */
export type Cell = { x: number; y: number };
export type Stone = Cell & { side: Side; number: number | null };

export type Strength = { level: number } | { depth: number; strategy: string };
export type Seat =
  | { kind: "human"; name: string }
  | { kind: "computer"; name: string; strength: Strength }
  | { kind: "remote"; name: string; strength: Strength; host: string; port: number };
export type Setup = {
  game: string;
  seats: Pair<Seat>;
  clock: { seconds: number; increment: number } | null;
};

export type Look = "hex" | "grid" | "frame" | "felt";
export type GameInfo = {
  name: string;
  title: string;
  summary: string;
  look: Look;
  colours: Pair<string>;
  presets: string[];
  defaultSize: string;
  minSide: number;
  maxSide: number;
  sideStep: number;
};
export type Catalogue = {
  games: GameInfo[];
  strategies: string[];
  defaultStrategy: string;
  defaultLevel: number;
  maxLevel: number;
  maxDepth: number;
  maxFileBytes: number;
  generatorPort: number;
};

/** The labels of a bounded board, from the left and from the top. */
export type Axes = { columns: string[]; rows: string[] };
export type Position = {
  ply: number;
  axes: Axes | null;
  turn: Side | null;
  stones: Stone[];
  /** Null where every empty cell that is not forbidden may be played. */
  legal: Cell[] | null;
  forbidden: Cell[];
  last: Cell | null;
  /** The discs that the last stone turned over, in the order in which they turn. */
  flips: Cell[];
  passed: Side | null;
  line: Cell[];
};

/** Everything needed to carry a game over a reload. The page keeps it and hands it back. */
export type Saved = { version: number; clocks: Pair<number> | null };
export type State = {
  setup: Setup;
  moves: string[];
  /** The position on show: the present one, unless the move list has been stepped back. */
  position: Position;
  turn: Side | null;
  ending: { winner: Side | null; reason: string | null } | null;
  failure: { side: Side; text: string } | null;
  paused: boolean;
  pace: number;
  clocks: Pair<number> | null;
  clockRuns: boolean;
  canUndo: boolean;
  canRedo: boolean;
  formats: { extension: string; title: string }[];
  saved: Saved;
};

/** A score in words, and as first's advantage from -1 to 1. */
export type Evaluation = { text: string; advantage: number };
export type Suggestion = { move: string; cell: Cell | null };
export type Mistake = { ply: number; verdict: string; better: Suggestion };
export type Advice = {
  analysing: boolean;
  hint: Suggestion | null;
  best: (Suggestion & { evaluation: Evaluation })[];
  /** The evaluation after each move, as far as it has been worked out. */
  graph: Evaluation[];
  mistakes: Mistake[];
};

export type Update =
  | ({ type: "welcome" } & Catalogue)
  | ({ type: "state" } & State)
  | ({ type: "advice" } & Advice)
  | { type: "thinking"; text: string }
  | { type: "tested"; id: number; ok: boolean; text: string }
  | { type: "file"; name: string; text: string }
  | { type: "choose"; games: string[] }
  | { type: "accepted" }
  | { type: "refused"; text: string };

export type Request =
  | { type: "new"; setup: Setup }
  | { type: "restore"; saved: unknown }
  | { type: "play"; ply: number; cell: Cell }
  | { type: "seat"; side: Side; seat: Seat }
  | { type: "look"; ply: number }
  | { type: "pace"; milliseconds: number }
  | { type: "analyse"; on: boolean }
  | { type: "test"; id: number; host: string; port: number }
  | { type: "save"; extension: string }
  | { type: "load"; name: string; bytes: number[]; index: number | null }
  | { type: Order };

export type Order =
  | "undo"
  | "redo"
  | "hint"
  | "move-now"
  | "resign"
  | "end"
  | "rematch"
  | "play-from-here"
  | "pause"
  | "resume"
  | "step"
  | "retry";

export type Send = (request: Request) => void;
