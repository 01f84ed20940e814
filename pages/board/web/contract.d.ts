// What Python sends: an interface for each class in spec.py, under its wire names, and FigureData for the result of
// serialize_figure. spec.py documents the fields, and tests/pages/board/test_contract.py compares the two files.
// The types are those after picture.js has replaced each PerFrame and PerHandlePosition with its current value.

type XY = number[];
type Color = number | string;
type Dash = "solid" | "dashed" | "dotted";
/** By setting name: a frame index for a slider, [x, y] for a handle, and so on. See `Setting.to_board`. */
type SceneValues = Record<string, any>;
/** Changes to the URL's query. Null removes a parameter. */
type UrlParameters = Record<string, string | null>;

interface PerFrame<Value> {
  each: Value[];
}

interface PerHandlePosition {
  kind: "bystop";
  handle: Handle;
  values: unknown[];
  which: number[] | null;
}

interface Axis {
  kind: "axis";
  label: string;
  low: number;
  high: number;
  log: boolean;
  percent: boolean;
  ticks: (number | [number, string])[] | null;
  factor: number;
  offset: number;
  margin: number;
}

interface Layer {
  tone: Color;
  label: string;
  traced: boolean;
  secret: boolean;
  interim: boolean;
}

interface Line extends Layer {
  kind: "line";
  x: number[];
  y: number[];
  dash: Dash;
  width: number;
  follow: boolean;
  alpha: number;
}

interface Area extends Layer {
  kind: "area";
  x: number[];
  low: number[];
  high: number[];
  alpha: number;
}

interface Scatter extends Layer {
  kind: "dots";
  x: number[];
  y: number[];
  low: number[] | null;
  high: number[] | null;
  shape: number;
  size: number;
  alpha: number;
}

interface Annotation extends Layer {
  kind: "note";
  text: string;
  at: XY;
  align: CanvasTextAlign;
  halo: boolean;
  bold: boolean;
  max_width: number | null;
}

interface GridMask extends Layer {
  kind: "patch";
  across: number;
  up: number;
  cells: Uint8Array;
  dash: Dash;
  alpha: number;
}

interface Boxes extends Layer {
  kind: "boxes";
  corners: number[][];
  which: number[] | null;
  alpha: number;
  width: number;
  numbered: boolean;
}

interface RadialLines extends Layer {
  kind: "spokes";
  rows: number[];
  start: XY | null;
  width: number;
  alpha: number;
  circle: boolean;
}

interface PointEditor {
  kind: "editor";
  name: string;
  board: string;
  start: number[][];
  low: XY;
  step: XY;
  last_stop: XY;
  classes: string[];
  most: number;
  settings: string[];
  shows: number[][] | null;
  in_link: UrlParameters;
  frame: number | null;
  rough: boolean;
}

interface Points {
  kind: "points";
  xy: XY[];
  labels: number[];
  rings: number[];
  arrows: [number, number][];
  names: string[] | null;
  counted: boolean;
  pick: string;
  tone: Color | null;
}

interface RegionGrid {
  kind: "shading";
  across: number;
  up: number;
  cells: Uint8Array;
}

interface Handle {
  kind: "handle";
  name: string;
  low: XY;
  high: XY;
  step: XY;
  label: string;
  symbol: string;
  vector: Color | null;
}

interface AxisWarp {
  kind: "warp";
  low: number;
  step: number;
  values: number[];
}

interface VotingRule {
  kind: "rule";
  k: number;
  space: string;
  p: number; // null unless the metric is Minkowski
  weights: string;
  distance_ties: string;
  vote_ties: string | null;
  priority: number[]; // null unless a tie rule needs it
  centre: XY;
  spread: XY;
  factor: XY;
  offset: XY;
  rounding: number;
  floor: XY;
  relative: number;
  warp: AxisWarp | null;
  targets: number[] | null;
  upright: boolean;
}

interface PlanePanel {
  kind: "plane";
  x: Axis;
  y: Axis;
  points: Points | null;
  regions: RegionGrid | null;
  handles: Handle[];
  rule: VotingRule | null;
  layers: Layer[];
  editor: PointEditor | null;
  equal: boolean;
  secret_regions: boolean;
  secret_verdict: boolean;
  in_ranks: boolean;
  title: string;
  size: number;
}

interface ChartPanel {
  kind: "curve";
  x: Axis;
  y: Axis;
  layers: Layer[];
  cursor: number[] | null;
  draggable: boolean;
  title: string;
  size: number;
}

interface TableData {
  kind: "cells";
  head: string[];
  rows: (string | [number, string])[][];
  marked: number[];
}

interface TablePanel {
  kind: "table";
  content: TableData | null;
  title: string;
  size: number;
  live: "voters" | "deltas" | "triangle" | null;
  rule: VotingRule | null;
  secret: number;
}

interface ImageTile {
  kind: "tile";
  pixels: number[];
  label: string;
  note: string;
  tone: Color;
}

interface GalleryPanel {
  kind: "gallery";
  tiles: ImageTile[];
  title: string;
  places: number;
  numbers: boolean;
  size: number;
}

interface DrawingPadPanel {
  kind: "pad";
  title: string;
  size: number;
}

interface InputControl {
  kind: "entrybox";
  name: string;
  label: string;
  longest: number;
  examples: [string, string][];
  shows: string;
  step: string;
  choices: Record<string, string>;
}

interface PanelRow {
  kind: "row";
  panels: (PlanePanel | ChartPanel | TablePanel | GalleryPanel | DrawingPadPanel)[];
  size: number;
}

interface Readout {
  kind: "readout";
  label: string;
  value: string;
  tone: string | null;
  parts: [string, number][] | null;
  secret: boolean;
}

interface LegendEntry {
  kind: string;
  label: string;
  tone: Color;
  dash: Dash;
  shape: number;
}

interface SliderSpec {
  name: string;
  label: string;
  texts: string[];
  in_link: string[];
  places: number[];
  marks: [number, string][];
}

interface FrameWarnings {
  at_each_frame: string[][];
}

interface SceneState {
  scene: string;
  slider: string | null;
  values: SceneValues;
  revealed: boolean;
  presenting: boolean;
  visit: string;
  by_link: boolean;
  stamp: number | null;
  in_browser: Record<string, string>;
  manual_parameters: Record<string, string>;
}

interface FigureData {
  rows: PanelRow[];
  caption: string;
  classes: string[];
  keys: LegendEntry[];
  readouts: Readout[];
  legend: boolean;
  savable: boolean;
  entry: InputControl | null;
  palette: Record<"light" | "dark", Record<string, string | string[]>>;
}
