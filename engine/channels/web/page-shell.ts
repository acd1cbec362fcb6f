const icon = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><path d="M16 3 29 16 16 29 3 16Z" fill="none" stroke="#1f8a7d" stroke-width="4" stroke-linejoin="round"/></svg>',
)}`;

/** `sources` says where scripts and styles may come from. All else is forbidden, but for the icon. */
export function contentPolicy(sources: string): string {
  return `default-src 'none'; script-src ${sources}; style-src ${sources}; img-src data:; base-uri 'none'; form-action 'none'`;
}

/** `head` is markup. Nothing that a user wrote goes into a page's HTML: scripts put it there as text. */
export function pageShell(head: readonly string[]): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta name="referrer" content="no-referrer">
<title>Parley</title>
<link rel="icon" href="${icon}">
${head.join('\n')}
</head>
<body><noscript>This page needs JavaScript.</noscript></body>
</html>
`;
}
