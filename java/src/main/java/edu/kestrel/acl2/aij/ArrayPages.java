package edu.kestrel.acl2.aij;

import java.util.function.LongConsumer;

/**
 * The page table of a sparse {@link LispArray}: one too large to allocate whole, such as a
 * processor model's memory. A page is an ordinary array, which is allocated when it is first
 * written.
 */
final class ArrayPages {
    private static final int PAGE_BITS = 12;
    private static final int TABLE_BITS = 12;

    static final int PAGE_LENGTH = 1 << PAGE_BITS;
    static final long MAX_LENGTH = 1L << 46;

    private static final int TABLE_LENGTH = 1 << TABLE_BITS;

    /** What each page that is not allocated holds. It is never written. */
    final LispArray initialPage;

    /** Two levels, with null for a table or page that is not allocated. */
    private final LispArray[][] tables;

    ArrayPages(long length, LispArray initialPage) {
        this.initialPage = initialPage;
        tables = new LispArray[tableIndex(length - 1) + 1][];
    }

    private static int tableIndex(long index) {
        return (int) (index >>> (PAGE_BITS + TABLE_BITS));
    }

    private static int pageIndex(long index) {
        return (int) (index >>> PAGE_BITS) & (TABLE_LENGTH - 1);
    }

    /** The page from which the element at {@code index} is read. */
    LispArray getForReading(long index) {
        LispArray[] table = tables[tableIndex(index)];
        LispArray page = table == null ? null : table[pageIndex(index)];
        return page == null ? initialPage : page;
    }

    /** The page to which the element at {@code index} is written. */
    LispArray getForWriting(long index) {
        LispArray page = getForReading(index);
        return page != initialPage ? page : allocatePage(index);
    }

    private LispArray allocatePage(long index) {
        if (tables[tableIndex(index)] == null) {
            tables[tableIndex(index)] = new LispArray[TABLE_LENGTH];
        }
        return tables[tableIndex(index)][pageIndex(index)] = initialPage.copyPage();
    }

    /** Gives {@code action} the index of the first element of each page that is allocated. */
    void forEachAllocatedPage(LongConsumer action) {
        for (int table = 0; table < tables.length; table++) {
            for (int page = 0; tables[table] != null && page < TABLE_LENGTH; page++) {
                if (tables[table][page] != null) {
                    action.accept(((long) table << TABLE_BITS | page) << PAGE_BITS);
                }
            }
        }
    }
}
