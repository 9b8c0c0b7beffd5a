export function errorText(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Notifications turn `[label](command:...)` into a link, and errors can quote a repository's text. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}
