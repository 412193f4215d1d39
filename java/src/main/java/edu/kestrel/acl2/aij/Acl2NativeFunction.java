package edu.kestrel.acl2.aij;

/**
 * A function that needs no definition: one of ACL2's 32 primitives, {@code or}, {@code
 * nonnegative-integer-quotient}, {@code string-append}, {@code len}, {@code char} or {@code
 * hard-error}.
 *
 * <p>The static methods compute these on the JVM. Each returns what ACL2's logic gives, whether or
 * not the guard holds, and throws where its result type cannot hold that. No argument may be null.
 */
public abstract sealed class Acl2NativeFunction extends Acl2NamedFunction permits NativeByName {
    Acl2NativeFunction(Acl2Symbol name) {
        super(name);
    }

    @Override
    public final void define(Acl2Symbol[] parameters, Acl2Term body) {
        throw new IllegalArgumentException(name + " is native, and cannot be defined");
    }

    /** {@code (characterp x)}. */
    public static Acl2Symbol execCharacterp(Acl2Value x) {
        return Acl2Symbol.of(x instanceof Acl2Character);
    }

    /** {@code (characterp x)}. */
    public static boolean execCharacterpBoolean(Acl2Value x) {
        return x instanceof Acl2Character;
    }

    /** {@code (stringp x)}. */
    public static Acl2Symbol execStringp(Acl2Value x) {
        return Acl2Symbol.of(x instanceof Acl2String);
    }

    /** {@code (stringp x)}. */
    public static boolean execStringpBoolean(Acl2Value x) {
        return x instanceof Acl2String;
    }

    /** {@code (symbolp x)}. */
    public static Acl2Symbol execSymbolp(Acl2Value x) {
        return Acl2Symbol.of(x instanceof Acl2Symbol);
    }

    /** {@code (symbolp x)}. */
    public static boolean execSymbolpBoolean(Acl2Value x) {
        return x instanceof Acl2Symbol;
    }

    /** {@code (integerp x)}. */
    public static Acl2Symbol execIntegerp(Acl2Value x) {
        return Acl2Symbol.of(x instanceof Acl2Integer);
    }

    /** {@code (integerp x)}. */
    public static boolean execIntegerpBoolean(Acl2Value x) {
        return x instanceof Acl2Integer;
    }

    /** {@code (rationalp x)}. */
    public static Acl2Symbol execRationalp(Acl2Value x) {
        return Acl2Symbol.of(x instanceof Acl2Rational);
    }

    /** {@code (rationalp x)}. */
    public static boolean execRationalpBoolean(Acl2Value x) {
        return x instanceof Acl2Rational;
    }

    /** {@code (complex-rationalp x)}. */
    public static Acl2Symbol execComplexRationalp(Acl2Value x) {
        return Acl2Symbol.of(x instanceof Acl2ComplexRational);
    }

    /** {@code (complex-rationalp x)}. */
    public static boolean execComplexRationalpBoolean(Acl2Value x) {
        return x instanceof Acl2ComplexRational;
    }

    /** {@code (acl2-numberp x)}. */
    public static Acl2Symbol execAcl2Numberp(Acl2Value x) {
        return Acl2Symbol.of(x instanceof Acl2Number);
    }

    /** {@code (acl2-numberp x)}. */
    public static boolean execAcl2NumberpBoolean(Acl2Value x) {
        return x instanceof Acl2Number;
    }

    /** {@code (consp x)}. */
    public static Acl2Symbol execConsp(Acl2Value x) {
        return Acl2Symbol.of(x instanceof Acl2ConsPair);
    }

    /** {@code (consp x)}. */
    public static boolean execConspBoolean(Acl2Value x) {
        return x instanceof Acl2ConsPair;
    }

    /** {@code (char-code x)}. */
    public static Acl2Integer execCharCode(Acl2Value x) {
        return execCharCode(Fix.character(x));
    }

    /** {@code (char-code x)}. */
    public static Acl2Integer execCharCode(Acl2Character x) {
        return Acl2Integer.make(x.getJavaChar());
    }

    /**
     * {@code (char-code x)}.
     *
     * @throws IllegalArgumentException if a character is above 255
     */
    public static Acl2Integer execCharCode(char x) {
        return Acl2Integer.make(Latin1.checked(x));
    }

    /** {@code (code-char x)}. */
    public static Acl2Character execCodeChar(Acl2Value x) {
        return execCodeChar(Fix.integer(x));
    }

    /** {@code (code-char x)}. */
    public static Acl2Character execCodeChar(Acl2Integer x) {
        return Acl2Character.make(execCodeCharChar(x));
    }

    /** {@code (code-char x)}. */
    public static char execCodeCharChar(Acl2Integer x) {
        return (char) Math.max(0, Acl2Integer.byteOrMinusOne(x));
    }

    /** {@code (coerce x y)}. */
    public static Acl2Value execCoerce(Acl2Value x, Acl2Value y) {
        return y == Acl2Symbol.LIST
                ? Lists.ofCharacters(Fix.string(x).getJavaString())
                : Fix.stringOfList(x);
    }

    /** {@code (coerce x y)}. */
    public static Acl2Value execCoerce(Acl2Value x, Acl2Symbol y) {
        return execCoerce(x, (Acl2Value) y);
    }

    /** {@code (intern-in-package-of-symbol x y)}. */
    public static Acl2Symbol execInternInPackageOfSymbol(Acl2Value x, Acl2Value y) {
        return x instanceof Acl2String && y instanceof Acl2Symbol
                ? execInternInPackageOfSymbol((Acl2String) x, (Acl2Symbol) y)
                : Acl2Symbol.NIL;
    }

    /** {@code (intern-in-package-of-symbol x y)}. */
    public static Acl2Symbol execInternInPackageOfSymbol(Acl2String x, Acl2Symbol y) {
        return y.getPackageName().intern(Checks.notNull(x, "name").getJavaString());
    }

    /**
     * {@code (intern-in-package-of-symbol x y)}.
     *
     * @throws IllegalArgumentException if a character is above 255
     */
    public static Acl2Symbol execInternInPackageOfSymbol(String x, Acl2Symbol y) {
        return y.getPackageName().intern(Checks.notNull(x, "name"));
    }

    /** {@code (symbol-name x)}. */
    public static Acl2String execSymbolName(Acl2Value x) {
        return x instanceof Acl2Symbol symbol ? execSymbolName(symbol) : Acl2String.EMPTY;
    }

    /** {@code (symbol-name x)}. */
    public static Acl2String execSymbolName(Acl2Symbol x) {
        return x.getName();
    }

    /** {@code (symbol-name x)}. */
    public static String execSymbolNameString(Acl2Symbol x) {
        return execSymbolName(x).getJavaString();
    }

    /** {@code (symbol-package-name x)}. */
    public static Acl2String execSymbolPackageName(Acl2Value x) {
        return x instanceof Acl2Symbol symbol ? execSymbolPackageName(symbol) : Acl2String.EMPTY;
    }

    /** {@code (symbol-package-name x)}. */
    public static Acl2String execSymbolPackageName(Acl2Symbol x) {
        return x.getPackageName().name;
    }

    /** {@code (symbol-package-name x)}. */
    public static String execSymbolPackageNameString(Acl2Symbol x) {
        return execSymbolPackageName(x).getJavaString();
    }

    /**
     * {@code (pkg-imports x)}.
     *
     * @throws Acl2UndefinedPackageException if the argument is a string that names no package
     */
    public static Acl2Value execPkgImports(Acl2Value x) throws Acl2UndefinedPackageException {
        return x instanceof Acl2String string ? execPkgImports(string) : Acl2Symbol.NIL;
    }

    /**
     * {@code (pkg-imports x)}.
     *
     * @throws Acl2UndefinedPackageException if the argument is a string that names no package
     */
    public static Acl2Value execPkgImports(Acl2String x) throws Acl2UndefinedPackageException {
        return Acl2Package.imports(x.getJavaString());
    }

    /**
     * {@code (pkg-imports x)}.
     *
     * @throws Acl2UndefinedPackageException if the argument is a string that names no package
     */
    public static Acl2Value execPkgImports(String x) throws Acl2UndefinedPackageException {
        return Acl2Package.imports(x);
    }

    /**
     * {@code (pkg-witness x)}.
     *
     * @throws Acl2UndefinedPackageException if the argument is a string that names no package
     */
    public static Acl2Symbol execPkgWitness(Acl2Value x) throws Acl2UndefinedPackageException {
        return x instanceof Acl2String string
                ? execPkgWitness(string)
                : execPkgWitness(Acl2String.ACL2);
    }

    /**
     * {@code (pkg-witness x)}.
     *
     * @throws Acl2UndefinedPackageException if the argument is a string that names no package
     */
    public static Acl2Symbol execPkgWitness(Acl2String x) throws Acl2UndefinedPackageException {
        return Acl2Package.witness(x.getJavaString());
    }

    /**
     * {@code (pkg-witness x)}.
     *
     * @throws Acl2UndefinedPackageException if the argument is a string that names no package
     */
    public static Acl2Symbol execPkgWitness(String x) throws Acl2UndefinedPackageException {
        return Acl2Package.witness(x);
    }

    /** {@code (unary-- x)}. */
    public static Acl2Number execUnaryMinus(Acl2Value x) {
        return Arithmetic.negate(Fix.number(x));
    }

    /** {@code (unary-- x)}. */
    public static Acl2Number execUnaryMinus(Acl2Number x) {
        return Arithmetic.negate(x);
    }

    /** {@code (unary-- x)}. */
    public static Acl2Rational execUnaryMinus(Acl2Rational x) {
        return Arithmetic.negate(x);
    }

    /** {@code (unary-- x)}. */
    public static Acl2Integer execUnaryMinus(Acl2Integer x) {
        return x.negate();
    }

    /** {@code (unary-/ x)}. */
    public static Acl2Number execUnarySlash(Acl2Value x) {
        return Arithmetic.reciprocal(Fix.number(x));
    }

    /** {@code (unary-/ x)}. */
    public static Acl2Number execUnarySlash(Acl2Number x) {
        return Arithmetic.reciprocal(x);
    }

    /** {@code (unary-/ x)}. */
    public static Acl2Rational execUnarySlash(Acl2Rational x) {
        return Arithmetic.reciprocal(x);
    }

    /** {@code (binary-+ x y)}. */
    public static Acl2Number execBinaryPlus(Acl2Value x, Acl2Value y) {
        return x instanceof Acl2Integer a && y instanceof Acl2Integer b
                ? a.add(b)
                : Arithmetic.add(Fix.number(x), Fix.number(y));
    }

    /** {@code (binary-+ x y)}. */
    public static Acl2Number execBinaryPlus(Acl2Number x, Acl2Number y) {
        return Arithmetic.add(x, y);
    }

    /** {@code (binary-+ x y)}. */
    public static Acl2Rational execBinaryPlus(Acl2Rational x, Acl2Rational y) {
        return Arithmetic.add(x, y);
    }

    /** {@code (binary-+ x y)}. */
    public static Acl2Integer execBinaryPlus(Acl2Integer x, Acl2Integer y) {
        return x.add(y);
    }

    /** {@code (binary-* x y)}. */
    public static Acl2Number execBinaryStar(Acl2Value x, Acl2Value y) {
        return x instanceof Acl2Integer a && y instanceof Acl2Integer b
                ? a.multiply(b)
                : Arithmetic.multiply(Fix.number(x), Fix.number(y));
    }

    /** {@code (binary-* x y)}. */
    public static Acl2Number execBinaryStar(Acl2Number x, Acl2Number y) {
        return Arithmetic.multiply(x, y);
    }

    /** {@code (binary-* x y)}. */
    public static Acl2Rational execBinaryStar(Acl2Rational x, Acl2Rational y) {
        return Arithmetic.multiply(x, y);
    }

    /** {@code (binary-* x y)}. */
    public static Acl2Integer execBinaryStar(Acl2Integer x, Acl2Integer y) {
        return x.multiply(y);
    }

    /** {@code (< x y)}. */
    public static Acl2Symbol execLessThan(Acl2Value x, Acl2Value y) {
        return Acl2Symbol.of(
                x instanceof Acl2Integer a && y instanceof Acl2Integer b
                        ? a.compare(b) < 0
                        : Arithmetic.compare(Fix.number(x), Fix.number(y)) < 0);
    }

    /** {@code (< x y)}. */
    public static Acl2Symbol execLessThan(Acl2Rational x, Acl2Rational y) {
        return Acl2Symbol.of(execLessThanBoolean(x, y));
    }

    /** {@code (< x y)}. */
    public static boolean execLessThanBoolean(Acl2Rational x, Acl2Rational y) {
        return Arithmetic.compare(x, y) < 0;
    }

    /** {@code (complex x y)}. */
    public static Acl2Number execComplex(Acl2Value x, Acl2Value y) {
        return Acl2ComplexRational.of(Fix.rational(x), Fix.rational(y));
    }

    /** {@code (complex x y)}. */
    public static Acl2Number execComplex(Acl2Rational x, Acl2Rational y) {
        return Acl2ComplexRational.of(x, y);
    }

    /** {@code (realpart x)}. */
    public static Acl2Rational execRealPart(Acl2Value x) {
        return Fix.number(x).getRealPart();
    }

    /** {@code (realpart x)}. */
    public static Acl2Rational execRealPart(Acl2Number x) {
        return x.getRealPart();
    }

    /** {@code (imagpart x)}. */
    public static Acl2Rational execImagPart(Acl2Value x) {
        return Fix.number(x).getImaginaryPart();
    }

    /** {@code (imagpart x)}. */
    public static Acl2Rational execImagPart(Acl2Number x) {
        return x.getImaginaryPart();
    }

    /** {@code (numerator x)}. */
    public static Acl2Integer execNumerator(Acl2Value x) {
        return Fix.rational(x).getNumerator();
    }

    /** {@code (numerator x)}. */
    public static Acl2Integer execNumerator(Acl2Rational x) {
        return x.getNumerator();
    }

    /** {@code (denominator x)}. */
    public static Acl2Integer execDenominator(Acl2Value x) {
        return Fix.rational(x).getDenominator();
    }

    /** {@code (denominator x)}. */
    public static Acl2Integer execDenominator(Acl2Rational x) {
        return x.getDenominator();
    }

    /** {@code (cons x y)}. */
    public static Acl2ConsPair execCons(Acl2Value x, Acl2Value y) {
        return Acl2ConsPair.make(x, y);
    }

    /** {@code (car x)}. */
    public static Acl2Value execCar(Acl2Value x) {
        return Lisp.car(x);
    }

    /** {@code (cdr x)}. */
    public static Acl2Value execCdr(Acl2Value x) {
        return Lisp.cdr(x);
    }

    /** {@code (equal x y)}. */
    public static Acl2Symbol execEqual(Acl2Value x, Acl2Value y) {
        return Acl2Symbol.of(execEqualBoolean(x, y));
    }

    /** {@code (equal x y)}. */
    public static boolean execEqualBoolean(Acl2Value x, Acl2Value y) {
        return x == y || x.equals(y);
    }

    /** {@code (bad-atom<= x y)}. */
    public static Acl2Symbol execBadAtomLessThanOrEqualTo(Acl2Value x, Acl2Value y) {
        return Acl2Symbol.NIL;
    }

    /** {@code (if x y z)}. */
    public static Acl2Value execIf(Acl2Value x, Acl2Value y, Acl2Value z) {
        return x != Acl2Symbol.NIL ? y : z;
    }

    /** {@code (or x y)}. */
    public static Acl2Value execOr(Acl2Value x, Acl2Value y) {
        return x != Acl2Symbol.NIL ? x : y;
    }

    /** {@code (nonnegative-integer-quotient x y)}. */
    public static Acl2Integer execNonnegativeIntegerQuotient(Acl2Value x, Acl2Value y) {
        return execNonnegativeIntegerQuotient(Fix.integer(x), Fix.integer(y));
    }

    /** {@code (nonnegative-integer-quotient x y)}. */
    public static Acl2Integer execNonnegativeIntegerQuotient(Acl2Integer x, Acl2Integer y) {
        return x.signum() > 0 && y.signum() > 0 ? x.truncate(y) : Acl2Integer.ZERO;
    }

    /** {@code (string-append x y)}. */
    public static Acl2String execStringAppend(Acl2Value x, Acl2Value y) {
        return execStringAppend(Fix.string(x), Fix.string(y));
    }

    /** {@code (string-append x y)}. */
    public static Acl2String execStringAppend(Acl2String x, Acl2String y) {
        return new Acl2String(x.getJavaString().concat(y.getJavaString()));
    }

    /**
     * {@code (string-append x y)}.
     *
     * @throws IllegalArgumentException if a character is above 255
     */
    public static String execStringAppend(String x, String y) {
        return Latin1.checked(x).concat(Latin1.checked(y));
    }

    /** {@code (len x)}. */
    public static Acl2Integer execLen(Acl2Value x) {
        return Acl2Integer.make(Lisp.len(x));
    }

    /** {@code (char x y)}. */
    public static Acl2Value execChar(Acl2Value x, Acl2Value y) {
        return Lisp.charAt(x, y);
    }

    /**
     * {@code (char x y)}.
     *
     * @throws IndexOutOfBoundsException if the logic gives {@code NIL}, which is not a character
     */
    public static Acl2Character execChar(Acl2String x, Acl2Integer y) {
        return execChar(x.getJavaString(), y);
    }

    /**
     * {@code (char x y)}.
     *
     * @throws IndexOutOfBoundsException if the logic gives {@code NIL}, which is not a character
     */
    public static Acl2Character execChar(String x, Acl2Integer y) {
        return Acl2Character.make(execCharChar(x, y));
    }

    /**
     * {@code (char x y)}.
     *
     * @throws IndexOutOfBoundsException if the logic gives {@code NIL}, which is not a character
     */
    public static char execCharChar(String x, Acl2Integer y) {
        return Latin1.checked(x.charAt(Fix.index(y)));
    }

    /**
     * {@code (hard-error x y z)}.
     *
     * @throws Acl2HardError always
     */
    public static Acl2Value execHardError(Acl2Value x, Acl2Value y, Acl2Value z) {
        return Acl2DefinedFunction.world().function(Acl2Symbol.HARD_ERROR).call(x, y, z);
    }
}
