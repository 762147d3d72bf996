package crosscheck;

/** A field or method, as an instruction names it. */
final class Reference {
    final String owner;
    final String name;
    final String descriptor;

    Reference(String owner, String name, String descriptor) {
        this.owner = owner;
        this.name = name;
        this.descriptor = descriptor;
    }
}
