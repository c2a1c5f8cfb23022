// The parts of the YAML parser that we use. This module is loaded on demand (see `loadYaml`), since the parser is large.
export { isAlias, isMap, isScalar, isSeq, parseAllDocuments, parseDocument, type Node } from "yaml";
