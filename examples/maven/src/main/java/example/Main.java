package example;

import edu.kestrel.acl2.aij.Acl2GuardViolationException;
import edu.kestrel.acl2.aij.Acl2Integer;
import edu.kestrel.acl2.aij.Acl2Value;

/** Completes each argument, the first nine digits of an ISBN, with its check digit. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        CheckDigit.initialize();
        for (String prefix : arguments) {
            Acl2Value[] digits =
                    prefix.chars()
                            .mapToObj(c -> Acl2Integer.make(c - '0'))
                            .toArray(Acl2Value[]::new);
            try {
                Acl2Value check = CheckDigit.ACL2.check_digit(Acl2Value.makeList(digits));
                System.out.println(
                        prefix + "0123456789X".charAt(((Acl2Integer) check).getJavaInt()));
            } catch (Acl2GuardViolationException violation) {
                System.out.println(
                        prefix + " is refused by the guard of " + violation.getFunction().toLisp());
            }
        }
    }
}
