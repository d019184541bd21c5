/** bundle.js puts the site's files in its place. */
declare const FILES: string[];
/** Likewise a hash of their contents. */
declare const VERSION: string;
