// The form: builds a request, sends it, and keeps a result for chaining.

import { $, counted, drawNodes, drawRows, element, parse } from "./result.js";

const SLOT = /\{(\w+)(?::(\w+))?\}|\*/g;
const options = [...$("options").querySelectorAll("[name]")];
let routes = [], latest = null, chained = null;

const encode = text => encodeURIComponent(text).replaceAll("%2C", ",");
const encodePath = text => text.split("/").map(encodeURIComponent).join("/");
const inputs = selector => [...$("request").querySelectorAll(selector)];

function showError(cause, fix = "") {
  $("cause").textContent = cause;
  $("fix").textContent = fix;
  $("error").hidden = !cause;
  $("empty").hidden ||= Boolean(cause);
}

// Paths are relative, since the mesh may be mounted anywhere. Never throws: a failure is an answer with an error.
async function call(path, body) {
  const token = $("token").value.trim();
  try {
    const headers = token ? { authorization: `Bearer ${token}` } : {};
    const response = await fetch(`.${path}`, { method: body ? "POST" : "GET", headers, body });
    const json = await response.text();
    return { status: response.status, json, answer: parse(json) };
  } catch (error) {
    return { answer: { error: "No answer from this node.", fix: error.message } };
  }
}

function requestPath() {
  const slots = inputs(".slot");
  const path = routes[$("route").value].path.replace(SLOT, () => encodePath(slots.shift().value));
  const peers = inputs("#peers :checked:enabled").map(box => box.value);
  const given = [...inputs(".argument"), ...options].filter(input => (input.type === "checkbox" ? input.checked : input.value));
  const pairs = given.map(input => (input.value ? `${encode(input.name)}=${encode(input.value)}` : input.name));
  if (peers.length) pairs.unshift(`distributednodes=${encode(peers.join(","))}`);
  return pairs.length ? `${path}?${pairs.join("&")}` : path;
}

function showRequest() {
  const pieces = `${chained ? "POST" : "GET"} ${requestPath()}`.split(/(?=[?&])/);
  $("url").replaceChildren(...pieces.map(piece => element("span", {}, piece)));
  $("chained").hidden = !chained;
  $("chained-text").textContent = chained ? `Chained: ${counted(chained.answer.rows.length, "earlier row")}` : "";
}

// The parts of the example's path that stand in the template's slots.
function exampleValues(template, path) {
  const literals = template.split(/\{[^}]*\}|\*/).map(part => part.replace(/[^\w/]/g, "\\$&"));
  return (decodeURIComponent(path).match(`^${literals.join("(.*?)")}$`) ?? []).slice(1);
}

function pickRoute() {
  const route = routes[$("route").value], example = new URL(route.example || "/", location.origin);
  const values = exampleValues(route.path, example.pathname), query = example.searchParams;
  const field = (label, properties) => element("label", {}, label, element("input", properties));
  const slots = [...route.path.matchAll(SLOT)].map(([whole, name, type], n) => {
    const mayBeEmpty = type === "path" || (whole === "*" && route.path.endsWith("/*"));
    return field(name ?? "*", { className: "slot", value: values[n] ?? "", required: !mayBeEmpty });
  });
  const others = route.parameters.map(({ name, hint, required }) =>
    field(name, { className: "argument", name, required, placeholder: hint, value: query.get(name) ?? "" }),
  );
  $("about").textContent = route.about;
  $("parameters").replaceChildren(...slots, ...others);
  $("fields").replaceChildren();
  // A chained request usually goes on with the same reduce options.
  for (const input of chained ? [] : options) {
    if (input.type === "checkbox") input.checked = query.has(input.name);
    else input.value = query.getAll(input.name).join(",");
  }
  showRequest();
}

async function run(event) {
  event.preventDefault();
  const keys = $("request").elements.union.value.split(",").map(key => key.trim()).filter(Boolean);
  const began = performance.now();
  $("output").ariaBusy = $("run").disabled = true;
  latest = await call(requestPath(), chained?.json);
  $("output").ariaBusy = $("run").disabled = false;
  const { answer } = latest;
  $("empty").hidden = true;
  $("result").hidden = !answer.rows;
  showError(answer.error ?? "", answer.fix);
  drawNodes(answer.nodes ?? []);
  if (answer.rows) {
    const known = [...$("fields").options].map(option => option.value);
    const fields = drawRows(answer, keys, Math.round(performance.now() - began));
    $("fields").replaceChildren(...[...new Set([...known, ...fields])].map(name => new Option("", name)));
  }
  if ($("output").offsetTop > $("request").offsetTop) $("output").scrollIntoView(); // on a phone it lies below
}

async function connect(event) {
  event?.preventDefault();
  const { status, answer } = await call("/_mesh/v1/info");
  $("login").hidden = status !== 401;
  $("empty").hidden = status !== 200;
  if (status !== 200) return showError(status === 401 && !event ? "" : answer.error, event ? "" : answer.fix);
  showError(answer.routes.length ? "" : "This node has no routes.", "Add one with @app.route.");
  routes = answer.routes;
  document.title = `${answer.name} · streamkit mesh`;
  Object.assign($("asking"), { textContent: `node ${answer.name}`, hidden: false });
  if (!routes.length) return;
  const box = (name, disabled) =>
    element("label", {}, element("input", { type: "checkbox", value: name, checked: true, disabled }), name);
  $("peers").replaceChildren(box(answer.name, true), ...answer.peers.map(name => box(name, false)));
  $("route").replaceChildren(...routes.map((route, n) => new Option(route.path, n)));
  $("reducers").querySelector("select").append(...answer.reducers.map(name => new Option(name, name)));
  $("reducers").hidden = !answer.reducers.length;
  $("request").hidden = false;
  pickRoute();
}

function chain(result) {
  chained = result;
  showRequest();
  $("route").focus();
}

$("login").onsubmit = connect;
$("request").onsubmit = run;
$("request").oninput = event => (event.target === $("route") ? pickRoute() : showRequest());
$("chain").onclick = () => chain(latest);
$("unchain").onclick = () => chain(null);
connect();
