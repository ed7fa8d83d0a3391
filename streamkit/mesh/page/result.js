// Draws an answer. Data only ever becomes text nodes, never markup.

const PAGE_ROWS = 200, MAX_COLUMNS = 60, BARS = 12;

export const $ = id => document.getElementById(id);
export const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

export function element(name, properties = {}, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

// Whole numbers past 2^53, such as ids, would lose digits.
export function parse(json) {
  if (!/\d{16}/.test(json)) return JSON.parse(json);
  return JSON.parse(json, (key, value, context) => (/^-?\d{16,}$/.test(context?.source) ? BigInt(context.source) : value));
}

const isNumber = value => typeof value === "number" || typeof value === "bigint";
const cell = (row, field) => (Object.hasOwn(row, field) ? row[field] : null);

function text(value) {
  if (value === null) return "";
  if (typeof value !== "object") return String(value);
  return JSON.stringify(value, (key, item) => (typeof item === "bigint" ? String(item) : item));
}

// Pads a column's numbers to the same decimal places, so that they line up. No digit is ever dropped.
function formatter(rows, field) {
  const decimals = value => (typeof value === "number" ? (String(value).split(".")[1] ?? "").length : 0);
  const places = rows.reduce((most, row) => Math.max(most, decimals(cell(row, field))), 0);
  const padded = value => `${value}${decimals(value) ? "" : "."}${"0".repeat(places - decimals(value))}`;
  const pads = value => places > 0 && places < 5 && typeof value === "number" && !String(value).includes("e");
  return row => (pads(cell(row, field)) ? padded(cell(row, field)) : text(cell(row, field)));
}

function bar(label, from, to, figure, kind = "") {
  const filled = element("div", { className: `bar ${kind}` });
  Object.assign(filled.style, { marginLeft: `${100 * from}%`, width: `${100 * (to - from)}%` });
  return [
    element("span", { className: "label", title: label }, label),
    element("div", {}, filled),
    element("span", { className: "number" }, figure),
  ];
}

function drawChart(rows, labels) {
  const field = $("measure").value, shown = rows.slice(0, BARS), figure = formatter(shown, field);
  const values = shown.map(row => Number(cell(row, field)));
  const low = Math.min(0, ...values), span = Math.max(0, ...values) - low || 1;
  const bars = shown.flatMap((row, n) => {
    const label = labels.map(name => text(cell(row, name))).join(" · ") || `row ${n + 1}`;
    const [from, to] = [Math.min(0, values[n]), Math.max(0, values[n])].map(end => (end - low) / span);
    return bar(label, from, to, figure(row), values[n] < 0 ? "negative" : "");
  });
  $("chart").replaceChildren(...bars);
  const by = labels.length ? `by ${labels.join(" and ")}` : "by row";
  $("caption").textContent = rows.length > BARS ? `${by}, first ${BARS} rows` : by;
}

function drawTable(rows, fields, numeric, size) {
  const kind = (field, content) => (numeric.includes(field) ? "number" : content.length < 13 ? "short" : "");
  const line = (name, content) =>
    element("tr", {}, ...fields.map(field => element(name, { className: kind(field, content(field)) }, content(field))));
  const formats = new Map(fields.map(field => [field, formatter(rows, field)]));
  const lines = rows.slice(0, size).map(row => line("td", field => formats.get(field)(row)));
  $("rows").replaceChildren(element("thead", {}, line("th", field => field)), element("tbody", {}, ...lines));
  $("more").hidden = rows.length <= size;
  $("more").textContent = `Show more (${size.toLocaleString("en")} of ${counted(rows.length, "row")} shown)`;
  $("more").onclick = () => drawTable(rows, fields, numeric, size + 5 * PAGE_ROWS);
}

// `keys` are the fields of union=, which label the chart. Returns the rows' fields.
export function drawRows({ rows, nodes }, keys, ms) {
  const names = new Set();
  for (const row of rows) for (const name of Object.keys(row)) names.add(name);
  const fields = [...names].slice(0, MAX_COLUMNS);
  const numeric = fields.filter(
    field => rows.some(row => isNumber(cell(row, field))) && rows.every(row => isNumber(cell(row, field) ?? 0)),
  );
  const measures = numeric.filter(field => !keys.includes(field)), before = $("measure").value;
  const labels = keys.length ? keys : fields.filter(field => !numeric.includes(field)).slice(0, 2);
  const answered = nodes.filter(node => node.status === "ok").length;
  const missing = nodes.filter(node => node.error).map(node => node.name);
  const cut = names.size > fields.length ? ` (${fields.length} of ${names.size} fields shown)` : "";

  $("summary").textContent = `${counted(rows.length, "row")} from ${counted(answered, "node")} in ${ms} ms${cut}`;
  $("partial").hidden = !missing.length;
  $("partial").textContent = `Partial result: it lacks the rows of ${missing.join(", ")}.`;
  $("figure").hidden = !measures.length;
  $("measure").replaceChildren(...measures.map(field => new Option(field, field)));
  $("measure").value = measures.includes(before) ? before : measures.at(-1);
  $("measure").onchange = () => drawChart(rows, labels);
  drawChart(rows, labels);
  $("rows").hidden = !rows.length;
  drawTable(rows, fields, numeric, PAGE_ROWS);
  return fields;
}

export function drawNodes(nodes) {
  const longest = Math.max(0.1, ...nodes.map(node => node.ms));
  const lines = nodes.flatMap(node => {
    const state = { ok: counted(node.rows ?? 0, "row"), duplicate: `same as ${node.same_as}` }[node.status] ?? node.status;
    const name = node.earlier ? `${node.name} (earlier)` : node.name;
    const line = bar(name, 0, node.ms / longest, `${state} · ${Number(node.ms).toFixed(1)} ms`, node.error ? "bad" : node.status);
    return node.error ? [...line, element("span", { className: "reason" }, node.error)] : line;
  });
  $("nodes").replaceChildren(...lines);
  $("timing").hidden = !nodes.length;
}
