package edu.kestrel.acl2.aij;

import java.io.InvalidObjectException;
import java.io.Serializable;

/** What stands for a value in a stream: the versioned encoding that {@code .world} files use. */
final class SerializedValue implements Serializable {
    private static final long serialVersionUID = 1L;

    private final byte[] data;

    SerializedValue(byte[] data) {
        this.data = data;
    }

    private Object readResolve() throws InvalidObjectException {
        try {
            return MessageReader.decode(Checks.notNull(data, "data"));
        } catch (IllegalArgumentException cause) {
            throw new InvalidObjectException(cause.getMessage(), cause);
        }
    }
}
