// Prism's types cover only its main entry, which brings grammars that are of no use here.

declare module "prismjs/components/prism-core" {
  import * as Prism from "prismjs";
  export default Prism;
}
