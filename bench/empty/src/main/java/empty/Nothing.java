package empty;

/** A test that calls no production code is rejected, so the empty tests call this. */
final class Nothing {
  private Nothing() {}

  static void happens() {}
}
