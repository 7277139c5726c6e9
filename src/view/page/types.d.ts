// What the page and the server say to each other. Only the type checker reads this file.

type Side = "white" | "black";
type SquareState = Side | "contested" | "neutral";

/** A start position, moves from it in UCI notation, and how many of them are on the board. */
interface Place {
  fen: string;
  moves: string[];
  ply: number;
}

/** Everything that decides what is shown. The URL holds it. */
interface Settings extends Place {
  layers: string[];
  rays: string;
  select: string | null;
  flip: boolean;
  ordering: string;
}

interface Setup {
  orderings: string[];
  uploadBytes: number;
  analysisSeconds: number;
  /** The name of the file given to `tension serve`. */
  file: string | null;
}

interface Origin {
  from: string;
  piece: string;
  battery: boolean;
}

interface SquareView {
  name: string;
  piece: string | null;
  color: Side | null;
  white: Origin[];
  black: Origin[];
  tension: number;
  net: number;
  load: number;
  fragility: number;
  hanging: boolean;
}

interface ExchangeView {
  verdict: string | null;
  /** `played` is false once a side does better to stop. */
  captures: { text: string; side: Side; played: boolean }[];
  links: string[];
}

interface RankedMove {
  uci: string;
  san: string;
  from: string;
  /** In castling, the rook's square. */
  to: string;
  landing: string;
  promotion: string | null;
  entry: boolean;
  flips: string[];
  worstReply: string;
  reason: string;
  probability: number | null;
  key: string;
}

/** A position of the game, with the move that led to it. */
interface Step {
  /** Such as "12." or "12...". */
  number: string;
  white: boolean;
  san: string;
  squares: string[];
  tension: number;
}

interface View {
  fen: string;
  svg: string;
  turn: Side;
  status: string;
  shares: Record<SquareState, number>;
  tension: number;
  hanging: number;
  /** From a1 to h8. */
  squares: SquareView[];
  /** On the selected square. */
  exchange: ExchangeView | null;
  moves: RankedMove[];
  line: Step[];
}

interface Heading {
  players: string;
  result: string;
  details: string;
}

interface GameRecord {
  fen: string;
  moves: string[];
  /** One for each position. */
  comments: string[];
  heading: Heading | null;
  notes: string[];
}

type Opened = { game: GameRecord } | { games: Heading[] };

interface Analysis {
  depth: number;
  nodes: number;
  lines: { score: string; uci: string; text: string }[];
  /** Why the search ended, in its last report. */
  ended: "time" | "stopped" | "complete" | null;
}
