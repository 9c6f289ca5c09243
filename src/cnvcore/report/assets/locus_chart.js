// One locus: its evidence, its samples' events and its genes.

// Positions in a close-up are shares of its window, in units of 1 / 65535.
const inWindow = linear(0, 65535, LEFT, RIGHT);

function curvePanel(curves, top, bottom, title) {
  const low = lowest(curves.map(([values]) => lowest(values)), 0), high = highest(curves.map(([values]) => highest(values)), low + 1e-9);
  const y = linear(low, high, bottom, top + 4);
  const paths = curves.map(([values, stroke, dashes]) =>
    svg("path", { d: stepPath(values, y), fill: "none", stroke, "stroke-width": 1.6, "stroke-dasharray": dashes }));
  return [paths, yAxis(y, roundTicks(low, high, 3), top, bottom, title), rule(LEFT, RIGHT, bottom, bottom, { "stroke-width": 0.5 })];
}

function eventPanel(data, view, colour, top, bottom) {
  const y = linear(0, view.samples.length, bottom, top);
  const segments = Array.from(view.row, (row, index) =>
    box(inWindow(view.from[index]), inWindow(view.to[index]), y(row), y(row + 1), { fill: `rgb(${colour(view.log2[index] * data.profiles.unit)})` }));
  const rows = Array.from(view.samples, (sample, row) =>
    svg("a", { href: sampleLink(sample), "data-tip": data.names[sample], tabindex: -1 }, box(LEFT, RIGHT, y(row), y(row + 1), { class: "row" })));
  return [box(LEFT, RIGHT, top, bottom, { fill: "var(--unmeasured)" }), svg("g", { "shape-rendering": "crispEdges" }, segments),
    box(LEFT, RIGHT, top, bottom, { fill: "none", stroke: "var(--ink)" }), rows, upright(LEFT - 14, (top + bottom) / 2, "Samples")];
}

// Named genes fill lanes in order of importance. The strip under them shows every gene.
function genePanel(locus, genes, top) {
  const lanes = range(5).map(() => []), pitch = 24, own = new Set(locus.genes);
  const shapes = genes.names.map((name, index) => {
    const from = inWindow(genes.from[index]), to = Math.max(inWindow(genes.to[index]), from + 1), text = shortened(name, 20);
    const half = textWidth(text) * 0.55 + 4, middle = clamp((from + to) / 2, LEFT + half, RIGHT - half);
    const left = Math.min(from, middle - half), right = Math.max(to, middle + half);
    const lane = lanes.findIndex((taken) => taken.every(([a, b]) => right < a || left > b));
    lanes[lane]?.push([left, right]);
    return { name, text, from, to, middle, lane, fill: own.has(name) ? `var(--${locus.type})` : "#8a8f94" };
  });
  const strip = top + pitch * lanes.filter((lane) => lane.length).length + 2;
  const drawn = shapes.toReversed().map(({ name, text, from, to, middle, lane, fill }) => {
    const y = top + lane * pitch, style = { class: own.has(name) ? "gene" : "gene faint", "font-weight": name === locus.genes[0] ? 700 : null };
    return svg("g", { "data-tip": name }, box(from, to, strip, strip + 6, { fill }),
      lane >= 0 && [box(from, to, y, y + 4, { fill }), label(middle, y + 12, text, "middle", style)]);
  });
  return [drawn, strip + (shapes.length ? 10 : 0)];
}

function locusChart(data, locus) {
  const view = locus.view, x = linear(view.start, view.end, LEFT, RIGHT), colour = ramp(data.colours, 1.5);
  const top = view.alleles ? 282 : 190, bottom = top + clamp(view.samples.length * 12, 60, 320), [genes, floor] = genePanel(locus, view.genes, bottom + 10);
  const key = (at, name, stroke, dashes, y = 10) => [rule(at, at + 20, y, y, { stroke, "stroke-width": 2, "stroke-dasharray": dashes }), label(at + 26, y, name, "start")];
  const ends = [[decoded(view.left_sum), "var(--left-end)"], [decoded(view.right_sum), "var(--right-end)", "4 2"]];
  return chart(floor + 44, "Locus view",
    box(x(locus.start), x(locus.end), 26, floor, { fill: "var(--boundary)" }),
    box(LEFT, LEFT + 20, 4, 16, { fill: "var(--boundary)", stroke: "var(--ink)", ...DASHED }), label(LEFT + 26, 10, "Reported locus", "start"),
    key(LEFT + 150, "Support for the left end", ...ends[0].slice(1)), key(LEFT + 345, "Support for the right end", ...ends[1].slice(1)), colourKey(colour, 1.5, 10),
    curvePanel([[decoded(view.score), `var(--${locus.type})`]], 26, 106, "Evidence"), curvePanel(ends, 118, 178, "Target ends"),
    view.alleles && [curvePanel(["major", "minor"].map((name, row) => [decoded(view.alleles[row]), `var(--${name})`]), 210, 270, "Copies"),
      key(LEFT, "Mean major allele", "var(--major)", null, 198), key(LEFT + 150, "Mean minor allele", "var(--minor)", null, 198)],
    eventPanel(data, view, colour, top, bottom), [locus.start, locus.end].map((edge) => rule(x(edge), x(edge), 26, bottom, DASHED)), genes,
    xAxis(x, roundTicks(view.start, view.end, 9), floor, `${locus.chrom.replace(/^(chr)?/, "Chromosome ")} (Mb)`, (tick) => String(+(tick / 1e6).toFixed(6))));
}
