{{header}}
package {{package}};

public final class {{class}} {

/** A place for a scalar output. */
static class Box<T> {
  private T value;

  public Box(T value) {
    this.value = value;
  }

  public T get() {
    return value;
  }

  public void set(T value) {
    this.value = value;
  }
}
{{methods}}
}
