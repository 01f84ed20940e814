// The data that Python sends (slide_payload.py, polls.py, ui/presenter_controls.py, views/teach/decks.py), and the
// stored form of a deck (docs/stored-formats.md).

interface PollQuestion {
  key: string;
  title: string;
  text: string;
  options: string[];
}

interface Slide {
  title: string;
  question: PollQuestion | null;
  option_ids: string[];
  correct_index: number;
  explanation: string;
  is_revealed: boolean;
}

interface PresenterData {
  slide: Slide;
  is_presenting: boolean;
  deck_position: number | null; // starts at 1
  join_url: string;
  is_local_only: boolean;
}

interface EditorData {
  catalog: Record<string, Record<string, string>>; // scene titles, by group and then by route
  plans: Deck[];
  deck_url: string;
  is_local_only: boolean;
}

interface Poll {
  id: string;
  text: string;
  options: string[];
  stage: "voting" | "split" | "revealed";
  round: number; // starts at 1
  right: number | null; // the correct option's index, once it is revealed
  mine: number | null; // sent only to phones
  key: string; // sent only to hosts
  counts: number[][]; // sent only to hosts; by round and then by option
}

/** A message from poll_socket.py. Each one has only some of the fields. */
interface RoomMessage {
  poll?: Poll | null;
  phones?: number;
  is_presenter?: boolean;
  qr?: string; // the first message to a host
  csv?: string;
  warning?: string;
  refused?: string;
  gone?: boolean; // no room has this code, or the secret is wrong
  taken?: boolean; // the code belongs to another host's room
}

/** What the presenting tab broadcasts to its notes window. */
interface NotesMessage {
  deck: Deck;
  position: number;
  slide: Slide;
  poll: Poll | null;
  advanceLabel: string;
}

interface DeckItem {
  scene: string; // a route
  title: string;
  note: string;
}

interface Deck {
  title: string;
  items: DeckItem[];
}

interface StoredDeck extends Deck {
  id: string;
}

/** All the decks in this browser. */
interface DeckLibrary {
  current: string; // the selected deck's ID
  decks: StoredDeck[];
  damaged: unknown[]; // stored entries that are not valid decks
}
