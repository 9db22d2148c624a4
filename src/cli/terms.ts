import type { Terms } from "../core/messages.ts";

/** The flag for an option of the library, such as --batch-size for batchSize. */
export function flagOf(option: string): string {
  return `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** Names options as a user would type them. */
export const FLAG_TERMS: Terms = ({ option, value }) => {
  if (value === undefined) return flagOf(option);
  return `${flagOf(option)} ${/^\w[\w.,/-]*$/.test(String(value)) ? value : JSON.stringify(value)}`;
};
