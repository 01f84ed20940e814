// Lay out a picture's panels once, then draw whichever frame the scene asks for.
import { drawCurve } from "./curve.js";
import { mountCursor } from "./cursor.js";
import { element, refill } from "./dom.js";
import { Drawing, mountEditing, mountShortcuts, mountTools } from "./editor.js";
import { mountEntry } from "./entry.js";
import { drawGallery } from "./gallery.js";
import { mountHandles, mountPicks } from "./handles.js";
import { drawPad, mountPad } from "./pad.js";
import { Pen, readTheme, swatch } from "./pen.js";
import { drawPlane } from "./plane.js";
import { legendKey, readout, table, tally } from "./readouts.js";
import { tableFor } from "./tables.js";
import { saveAsPng } from "./snapshot.js";

// A picture arrives deflated: a line of JSON, then the cells of its regions.
export async function unpack(bytes) {
  const source = new ReadableStream({ start: (queue) => (queue.enqueue(bytes), queue.close()) }); // a Blob's would wait behind a paint
  const whole = new Uint8Array(await new Response(source.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer());
  const end = whole.indexOf(10);
  // As a reviver, it would be called for every number.
  function revived(value) {
    if (value.bytes) return whole.subarray(end + 1 + value.bytes[0], end + 1 + value.bytes[1]);
    if (value.number) return Number(value.number);
    for (const name of Array.isArray(value) ? value.keys() : Object.keys(value)) if (value[name] instanceof Object) value[name] = revived(value[name]);
    return value;
  }
  return revived(JSON.parse(new TextDecoder().decode(whole.subarray(0, end))));
}

function atStop({ handle: { name, low, high, step }, values, which }, scene) {
  const stop = (point) => point.map((value, j) => Math.round((value - low[j]) / step[j]));
  const [across, up] = stop(scene.values[name]);
  const place = across * (stop(high)[1] + 1) + up;
  return values[which ? which[place] : place];
}

// Any value may have a case for every frame, or for every stop of a handle. A part with none inside comes back as the very same object.
const unvarying = new WeakSet();
function resolved(value, scene) {
  if (!(Array.isArray(value) || value?.constructor === Object) || unvarying.has(value)) return value;
  if (value.each) return resolved(value.each[scene.frame], scene);
  if (value.kind === "bystop") return atStop(value, scene);
  const parts = Object.entries(value).map(([name, item]) => [name, resolved(item, scene)]);
  if (parts.every(([name, item]) => item === value[name])) return unvarying.add(value) && value;
  return Array.isArray(value) ? parts.map(([, item]) => item) : Object.fromEntries(parts);
}

// Pictures with the same skeleton can take each other's place without disturbing focus or a drag.
export const skeleton = (picture) =>
  JSON.stringify([picture.savable, picture.rows.map(({ size, panels }) => [size, panels.map((one) => [one.kind, one.size, one.handles, one.in_ranks, one.editor?.board, one.points?.pick && one.points.names])])]);

const DRAW = { plane: drawPlane, curve: drawCurve, gallery: drawGallery, pad: drawPad };

function mountPanel(first, scene, drawing, entry) {
  const [title, canvas, foot] = [element("div", "title"), element("canvas"), element("div", first.rule || first.editor ? "tally" : "keys")];
  const stage = element("div", "stage", first.kind === "table" ? "" : canvas);
  const node = element("div", `panel ${first.kind}`, title, stage, foot);
  node.style.flexGrow = first.size;
  node.classList.toggle("bare", !first.x?.label && !first.y?.label);
  canvas.role = "img";
  if (first.kind === "table") stage.tabIndex = 0; // on a phone it may scroll sideways
  let drawn, markers;
  const placers = [
    mountHandles(stage, first.handles ?? [], scene, () => drawn, { movable: !first.in_ranks, fetched: !first.editor }),
    first.points?.pick && mountPicks(stage, first.points, scene, () => drawn),
    first.editor && mountEditing(stage, drawing, () => drawn),
    first.kind === "pad" && !scene.prepared && mountPad(stage, entry, scene, () => drawn),
    first.draggable && mountCursor(stage, scene, () => drawn),
  ].filter(Boolean);

  // The words around a view, which must be in place before it is measured.
  function write(spec, theme, picture) {
    const view = { ...resolved(spec, scene) };
    view.layers = (view.layers ?? []).filter((layer) => !(scene.revealed ? layer.interim : layer.secret));
    if (view.secret_regions && !scene.revealed) view.regions = null;
    if (view.equal) node.style.setProperty("--aspect", ((view.x.high - view.x.low) * view.x.factor) / ((view.y.high - view.y.low) * view.y.factor));
    if (view.kind === "pad") view.strokes = scene.values[entry.name];
    if (view.editor) view.points = drawing.forPlane();
    refill(title, view.title, () => [view.title]);
    if (view.kind === "table") {
      const content = tableFor(view, resolved(picture.rows[0].panels[0], scene), picture.classes, scene);
      refill(stage, [content, theme.ink, theme.em], () => [content && table(content, theme)]);
    } else if (foot.className === "keys") {
      const keys = view.layers.filter((layer) => layer.label).map(({ kind, label, tone, dash, shape }) => ({ kind: { dots: "marker", boxes: "area", spokes: "line" }[kind] ?? kind, label, tone, dash, shape }));
      refill(foot, [keys, theme.ink, theme.em], () => keys.map((key) => legendKey(key, theme)));
    }
    return view;
  }

  function draw(view, theme, [width, height], classes, summary) {
    if (view.kind === "table" || width < 60 || height < 40) return;
    drawn = DRAW[view.kind](new Pen(canvas, width, height, theme), view, scene);
    placers.forEach((place) => place());
    const slack = Math.round(drawn.box.slack); // equal aspect may leave room above and below
    [title.style.translate, foot.style.translate] = [`0 ${slack}px`, `0 ${-slack}px`];
    const { vote } = drawn;
    if (vote) {
      if (markers?.theme !== theme) markers = Object.assign(classes.map((_, tone) => swatch(theme, { tone })), { theme });
      const facts = [vote.votes, vote.leaders, vote.answer, vote.mean, vote.voters.length, vote.onTheEdge.length, vote.passedOver.length];
      const told = scene.revealed || !view.secret_verdict;
      refill(foot, [facts, told, classes, view.rule.weights, theme.ink, theme.em], () => tally(vote, view.rule, classes, markers, told));
    } else if (foot.className === "tally") refill(foot, !view.rule, () => [view.rule?.space === "Cosine" && view.points.xy.length && "No vote: a vector at the origin has no direction."]);
    canvas.dataset.voters = vote?.voters.map(({ row }) => row) ?? "";
    const words = [...foot.children].map((child) => child.textContent).join(", ");
    canvas.ariaLabel = [view.title, view.x?.label && `${view.y.label} against ${view.x.label}`, drawn.words, words, summary].filter(Boolean).join(". ");
  }
  return { node, stage, write, draw };
}

export function mountPicture(root, picture, scene) {
  const specs = () => picture.rows.flatMap(({ panels }) => panels);
  const drawing = specs()[0]?.editor && new Drawing(scene, specs()[0].editor);
  const tools = drawing ? mountTools(drawing) : picture.entry && mountEntry(picture.entry, scene);
  const [numbers, legend, caption] = [element("div", "readouts"), element("div", "keys"), element("span")];
  const smallPrint = element("span", "small-print");
  const details = Object.assign(element("button", "details", "Details"), { ariaExpanded: false });
  details.onclick = () => (details.ariaExpanded = smallPrint.classList.toggle("open"));
  const save = picture.savable && Object.assign(element("button", "tool save", "Save as PNG"), { onclick: () => saveAsPng(board, theme) });
  const rows = picture.rows.map(({ panels }) => panels.map((spec) => mountPanel(spec, scene, drawing, picture.entry)));
  const lines = rows.map((row, i) => {
    const line = element("div", "row", ...row.map(({ node }) => node));
    line.style.flexGrow = picture.rows[i].size;
    return line;
  });
  const board = element("div", "board", element("div", "first", numbers, legend, details), tools?.node, ...lines, element("div", "last", element("div", "caption", caption, " ", smallPrint), save));
  board.classList.toggle("two-panels", rows.length === 2 && rows.flat().length === 2 && !rows.flat().some(({ node }) => node.matches(".bare.curve")));
  if (drawing) mountShortcuts(board, drawing);
  root.replaceChildren(board);
  const panels = rows.flat();

  let theme, sizes;
  function paint() {
    if (!scene.values || !board.isConnected) return;
    theme ??= readTheme(board, picture.palette);
    const shown = resolved(picture.readouts, scene).filter((one) => scene.revealed || !one.secret);
    const keys = [...(picture.legend ? picture.classes : []).map((label, tone) => ({ label, tone })), ...picture.keys];
    refill(numbers, [shown, theme.ink], () => shown.map((one) => readout(one, theme)));
    refill(legend, [keys, theme.ink, theme.em], () => keys.map((key) => legendKey(key, theme)));
    tools?.refresh(theme);
    scene.tracing = !scene.revealed && !scene.presenting && specs().some((spec) => spec.layers?.some((layer) => layer.traced));
    const [said, ...more] = resolved(picture.caption, scene).split("\n");
    refill(caption, said, () => [said]);
    refill(smallPrint, more, () => [more.join(" ")]);
    details.hidden = !more.length;
    const summary = shown.map(({ label, value, parts }) => `${label}: ${parts?.map(([name]) => name).join(", ") ?? value}`).join(". ");
    const views = specs().map((spec, i) => panels[i].write(spec, theme, picture));
    sizes ??= panels.map(({ stage }) => [stage.clientWidth, stage.clientHeight]);
    panels.forEach((panel, i) => panel.draw(views[i], theme, sizes[i], picture.classes, `${summary}. ${said} ${more.join(" ")}`));
    Object.assign(board.dataset, { frame: scene.frame, edition });
  }
  let [request, edition] = [null, 0];
  const repaint = () => (request ??= requestAnimationFrame(() => ((request = null), paint())));
  const restyle = () => ((theme = sizes = null), repaint());
  const resized = new ResizeObserver(restyle);
  panels.forEach(({ stage }) => resized.observe(stage));
  document.fonts.ready.then(restyle);
  function replace(next) {
    [picture, edition] = [next, edition + 1];
    if (drawing) drawing.spec = specs()[0].editor;
  }
  return Object.assign(repaint, { paint, restyle, replace, skeleton: skeleton(picture), stop: () => resized.disconnect() });
}
