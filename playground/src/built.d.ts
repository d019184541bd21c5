/** bundle.js puts the games of the corpus in its place. */
declare const CORPUS: import("./gallery.js").Example[];
