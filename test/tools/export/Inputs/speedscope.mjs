// Loads a file with speedscope's importer, and prints its profiles as JSON.
// The package is one bundled web page, so this runs the bundle without a page,
// and takes the importer in place of the last statement, which would draw.
import { readFileSync, readdirSync } from "node:fs";
import { runInNewContext } from "node:vm";

const [packages, path] = process.argv.slice(2);
const release = `${packages}/node_modules/speedscope/dist/release/`;
const bundle = readdirSync(release).find((name) => /^speedscope.*js$/.test(name));
const code = readFileSync(release + bundle, "utf8");
const importer = code.match(/\(await (\w+)\)\.importProfileGroupFromText/)[1];
const start = code.lastIndexOf("console.log(`speedscope v");

const anything = new Proxy(function () {}, {
  get: (_, key) => (key === Symbol.toPrimitive ? () => "" : anything),
  apply: () => anything,
});
const { importProfileGroupFromText } = await runInNewContext(
  `${code.slice(0, start)}return ${importer}})()`,
  {
    window: anything, document: anything, navigator: anything, console: anything,
    self: anything, location: anything, matchMedia: anything, setTimeout, TextDecoder, TextEncoder,
  },
);

const group = await importProfileGroupFromText(path, readFileSync(path, "utf8"));
const profiles = group.profiles.map((profile) => {
  const frames = [];
  profile.forEachFrame((frame) =>
    frames.push([frame.name, frame.getSelfWeight(), frame.getTotalWeight()]));
  return { name: profile.getName(), weight: profile.getTotalNonIdleWeight(), frames };
});
console.log(JSON.stringify(profiles));
