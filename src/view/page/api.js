// The server, which does all the chess. Each call throws an Error whose message is for the user.

/** @returns {never} */
function serverIsGone() {
  throw new Error("no answer from tension serve: is it still running?");
}

/**
 * @param {string} route
 * @param {RequestInit} [options]
 */
async function call(route, options) {
  const response = await fetch(`/api/${route}`, options).catch(serverIsGone);
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** @param {unknown} value */
function post(value) {
  const headers = { "Content-Type": "application/json" };
  return { method: "POST", headers, body: JSON.stringify(value) };
}

/** @param {string} text */
function parse(text) {
  const answer = JSON.parse(text);
  if ("refusal" in answer) throw new Error(answer.refusal);
  return answer;
}

/** @type {Setup} */
export const setup = await (await call("setup")).json();

export const uploadLimit = `${setup.uploadBytes / 2 ** 20} MiB`;

/** The file given to `tension serve`. */
export async function servedFile() {
  return (await call("file")).blob();
}

/**
 * @param {Settings} settings
 * @returns {Promise<View>}
 */
export async function view(settings) {
  return parse(await (await call("view", post(settings))).text());
}

/**
 * Reads a FEN or a PGN. Several games come as a list, unless one is asked for by its index.
 * @param {Blob} source
 * @param {number} [index]
 * @returns {Promise<Opened>}
 */
export async function open(source, index) {
  if (source.size > setup.uploadBytes) throw new Error(`the limit for a file is ${uploadLimit}`);
  const route = index === undefined ? "open" : `open?game=${index}`;
  return parse(await (await call(route, { method: "POST", body: source })).text());
}

/**
 * Reports each depth until the search ends. Aborting `signal` stops the engine.
 * @param {Place} place
 * @param {AbortSignal} signal
 * @param {(analysis: Analysis) => void} onReport
 */
export async function analyse({ fen, moves, ply }, signal, onReport) {
  const { body } = await call("analysis", { ...post({ fen, moves, ply }), signal });
  if (!body) return;
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  const read = () => reader.read().catch(serverIsGone);
  let unfinished = "";
  for (let part = await read(); !part.done && !signal.aborted; part = await read()) {
    const lines = (unfinished + part.value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) onReport(parse(line));
  }
}
