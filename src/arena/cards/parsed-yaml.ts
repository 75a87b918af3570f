/**
 * The data of the built-in cards' and scenarios' YAML files, as JSON, by the SHA-256 of each file. The bundler fills
 * this in, because every run would otherwise parse them all before its first trial.
 */
export const PARSED_YAML: Record<string, string> = {};
