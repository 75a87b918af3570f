/**
 * The data of the built-in cards' and scenarios' YAML files, as JSON, by the SHA-256 of each file. The bundler fills
 * this in, because parsing them is a fifth of what a run costs before its first trial.
 */
export const PARSED_YAML: Record<string, string> = {};
