/** The first hundred sample drawings, in a module of their own so that they load on demand. */
export default import.meta.glob<string>("../../../../samples/drawings/0*.png", {
  eager: true,
  import: "default",
});
