package edu.kestrel.acl2.aij;

import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Which Java object owns each handle on a native value or world. A handle is released once its
 * owner has been collected.
 */
final class Handles {
    static final long NO_ADDRESS = 0;

    /** Guards the tables and {@link #isReaperStarted}. */
    private static final Object LOCK = new Object();

    private static volatile Ownership[] byHandle = new Ownership[1024];
    private static final Map<Long, Ownership> BY_ADDRESS = new HashMap<>();
    private static boolean isReaperStarted;

    private static final Object COLLECTING = new Object();

    private Handles() {}

    /** With an address, {@link #findByAddress} finds the owner for as long as it lives. */
    static void own(Object owner, int handle, long address) {
        Ownership ownership = new Ownership(owner, handle, address);
        synchronized (LOCK) {
            if (handle >= byHandle.length) {
                byHandle = Arrays.copyOf(byHandle, 2 * handle);
            }
            byHandle[handle] = ownership;
            if (address != NO_ADDRESS) {
                BY_ADDRESS.put(address, ownership);
            }
            if (!isReaperStarted) {
                Reaper.start();
                isReaperStarted = true;
            }
        }
    }

    static boolean isOwner(int handle, Object owner) {
        if (ownerOf(handle) == owner) {
            return true;
        }
        // Another thread may have just made the handle.
        synchronized (LOCK) {
            return ownerOf(handle) == owner;
        }
    }

    private static Object ownerOf(int handle) {
        Ownership[] table = byHandle;
        Ownership ownership = handle < table.length ? table[handle] : null;
        return ownership == null ? null : ownership.get();
    }

    /** Only a finaliser can reach an owner whose handle is gone, and perhaps in use again. */
    static int checked(int handle, Object owner) {
        if (!isOwner(handle, owner)) {
            throw new IllegalStateException("this ACL2 object has been garbage collected");
        }
        return handle;
    }

    /** An address is not reused while its owner lives, since the owner's handle keeps it. */
    static Acl2Value findByAddress(long address) {
        if (address == NO_ADDRESS) {
            return null;
        }
        synchronized (LOCK) {
            Ownership ownership = BY_ADDRESS.get(address);
            return ownership == null ? null : (Acl2Value) ownership.get();
        }
    }

    /**
     * Requests a collection if native memory has grown past its threshold. The JVM cannot see that
     * memory, so large results alone would never make it collect. Under {@code
     * -XX:+DisableExplicitGC} the JVM ignores the request.
     */
    static void relieveMemory() {
        if (!Bridge.isOverThreshold()) {
            return;
        }
        synchronized (COLLECTING) {
            if (!Bridge.isOverThreshold()) {
                return;
            }
            System.gc();
            // Waiting for the reaper would let callers outrun it.
            for (Ownership ownership : byHandle) {
                if (ownership != null && ownership.refersTo(null)) {
                    release(ownership);
                }
            }
            Runtime runtime = Runtime.getRuntime();
            Bridge.resetThreshold(runtime.totalMemory() - runtime.freeMemory());
        }
    }

    private static void release(Ownership ownership) {
        synchronized (LOCK) {
            if (byHandle[ownership.handle] != ownership) {
                return;
            }
            byHandle[ownership.handle] = null;
            if (ownership.address != NO_ADDRESS) {
                BY_ADDRESS.remove(ownership.address, ownership);
            }
        }
        Bridge.release(ownership.handle);
    }

    private static final class Ownership extends WeakReference<Object> implements Runnable {
        final int handle;
        final long address;

        Ownership(Object owner, int handle, long address) {
            super(owner, Reaper.QUEUE);
            this.handle = handle;
            this.address = address;
        }

        /** Releases the handle of an owner that has been collected. */
        @Override
        public void run() {
            release(this);
        }
    }
}
