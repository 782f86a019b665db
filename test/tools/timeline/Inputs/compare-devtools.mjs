// Usage: node compare-devtools.mjs NPM_PREFIX TRACE REPLAY
import assert from 'node:assert/strict';
import fs from 'node:fs';

const [prefix, tracePath, replayPath] = process.argv.slice(2);
const engine = `${prefix}/node_modules/@paulirish/trace_engine`;
const {polyfillDOMRect} = await import(`${engine}/analyze-trace.mjs`);
const {TraceModel} = await import(`${engine}/models/trace/trace.js`);
const read = path => JSON.parse(fs.readFileSync(path, 'utf8'));

polyfillDOMRect();
const model = TraceModel.Model.createWithAllHandlers();
await model.parse(read(tracePath).traceEvents);
const {Meta, Renderer} = model.parsedTrace().data;
const ours = read(replayPath).calls;

const preorder = nodes => [...nodes].flatMap(node => [node, ...preorder(node.children)]);
const mostSharing = 32;
let total = 0;
for (const [pid, {threads}] of Renderer.processes) {
  for (const [tid, thread] of threads) {
    const theirs = preorder(thread.tree.roots);
    const expected = ours.filter(call => call.pid === pid && call.tid === tid);
    assert.equal(theirs.length, expected.length);
    for (const [i, {entry, depth}] of theirs.entries()) {
      const call = expected[i];
      assert.equal(entry.name.replace(/\(\)$/, ''), call.name);
      assert.equal(entry.args.duration_ns, call.duration_ns);
      assert.equal(depth, call.depth, JSON.stringify(call));
      // Events that share a time are put a nanosecond apart.
      const isNear = (us, ns) => Math.round(us * 1000) >= ns && us * 1000 < ns + mostSharing;
      assert(isNear(entry.ts, call.start_ns) && isNear(entry.ts + entry.dur, call.end_ns),
             JSON.stringify([entry, call]));
    }
    total += theirs.length;
    console.log(`${Meta.processNames.get(pid).args.name}/${thread.name}: ${theirs.length} calls`);
  }
}
assert.equal(total, ours.length);
