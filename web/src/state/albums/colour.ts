/** The colour photos, in a module of their own so that they load on demand. */
export default import.meta.glob<string>("../../../../samples/colour/*.png", {
  eager: true,
  import: "default",
});
