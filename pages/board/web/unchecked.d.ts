// The objects that the unchecked scripts pass to the checked ones.

/** The canvas wrapper in pen.js. */
interface Pen {
  width: number;
  height: number;
  em: number; // the font size, in pixels
  unit: number; // the scale of line widths
  path(polylines: XY[][], isClosed?: boolean): Path2D;
  circle(center: XY, radius: number): Path2D;
  fill(path: Path2D, color: Color, alpha?: number): void;
  stroke(path: Path2D, color: Color, style?: { width?: number; alpha?: number }): void;
  text(text: string, position: XY, style?: { tone?: Color; size?: number; bold?: boolean; halo?: boolean }): void;
  clipped(edges: number[], draw: () => void): void;
}

/** The result of `fitAxes` in axes.js, which converts data coordinates to canvas coordinates. */
interface PlotArea {
  at(point: XY): [x: number, y: number];
  x(value: number): number;
}

/** The result of `mountPicture` in picture.js. */
type FigureView = ReturnType<typeof import("./picture.js").mountPicture>;
