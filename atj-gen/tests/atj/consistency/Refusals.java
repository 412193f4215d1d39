import edu.kestrel.acl2.aij.*;

/** What Java's classes for stobjs do after a failure within an export. */
public final class Refusals {
    private static final Acl2Value HARD_ERROR_AMOUNT = Acl2Integer.make(60);
    private static final Acl2Value CALLBACK_AMOUNT = Acl2Integer.make(61);

    private Refusals() {}

    public static void check() {
        Code.initialize();
        Code.implement(
                Acl2Symbol.makeAcl2("APPROVE"),
                _ -> {
                    throw new UnsupportedOperationException("not approved");
                });
        checkExport(HARD_ERROR_AMOUNT, "is not allowed");
        checkExport(CALLBACK_AMOUNT, "not approved");
        checkChild();
        checkChildOfAbstractStobj();
    }

    private static void checkExport(Acl2Value amount, String message) {
        Code.BankStobj bank = new Code.BankStobj();
        expectFailure("violates the guard", () -> Code.ACL2.move(Acl2Symbol.T, bank));
        Code.ACL2.move(Acl2Integer.ONE, bank);
        expectValue("(99 1)", bank.toConcreteValue());
        expectFailure(message, () -> Code.ACL2.move(amount, bank));
        expectFailure("BANK is invalid", () -> Code.ACL2.total(bank));
        expectFailure("BANK is invalid", () -> Code.ACL2.branch_total(bank));
        expectFailure("BANK is invalid", bank::total);
        expectFailure("BANK is invalid", bank::toConcreteValue);

        Code.BankStobj other = new Code.BankStobj();
        Code.BranchStobj branch = new Code.BranchStobj();
        expectFailure("BANK is invalid", () -> Code.ACL2.swap_and_move(amount, branch, bank));
        expectFailure(message, () -> Code.ACL2.swap_and_move(amount, other, branch));
        expectValue("100", other.total());
        expectFailure("BRANCH is invalid", branch::branch_total);
    }

    private static void checkChild() {
        Code.StoreStobj store = new Code.StoreStobj();
        expectFailure(
                "is not allowed",
                () -> store.inner_bank().update(bank -> Code.ACL2.move(HARD_ERROR_AMOUNT, bank)));
        expectFailure("BANK is invalid", () -> store.inner_bank().with(Code.BankStobj::total));
        expectFailure("BANK is invalid", () -> Code.ACL2.get_child_total(store));
        expectFailure("BANK is invalid", store::toConcreteValue);
        expectValue("0", store.word().get());
    }

    /** The guard of the ledger's updater says that the child's content is even. */
    private static void checkChildOfAbstractStobj() {
        Code.LedgerStobj ledger = new Code.LedgerStobj();
        ledger.entry().update(cell -> cell.content().set(2));
        expectValue("T", Code.ACL2.entry_evenp(ledger));
        expectFailure("does not suit", () -> ledger.entry().update(cell -> cell.content().set(3)));
        expectFailure("LEDGER is invalid", () -> Code.ACL2.entry_evenp(ledger));
    }

    private static void expectValue(String expected, Acl2Value actual) {
        if (!actual.toLisp().equals(expected)) {
            throw new AssertionError("expected " + expected + ", but found " + actual.toLisp());
        }
    }

    private static void expectFailure(String phrase, Runnable action) {
        try {
            action.run();
        } catch (RuntimeException failure) {
            if (failure.getMessage().contains(phrase)) {
                return;
            }
            throw failure;
        }
        throw new AssertionError("expected a failure with the message: " + phrase);
    }
}
