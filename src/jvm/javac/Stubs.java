package javalspmcp;

import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.ClassSymbol;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Symtab;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.code.Types;
import com.sun.tools.javac.jvm.ClassWriter;
import com.sun.tools.javac.util.Context;
import com.sun.tools.javac.util.List;
import java.lang.reflect.Field;

/**
 * Class files without code. After an error javac writes none, yet other files must still be checked against these
 * classes, or one error would hide all the rest. Such a file can never run.
 */
final class Stubs {

    private final ClassWriter writer;
    private final Types types;
    private final Type object;

    Stubs(Context context) {
        writer = ClassWriter.instance(context);
        types = Types.instance(context);
        object = Symtab.instance(context).objectType;
    }

    void write(ClassSymbol symbol) {
        if (!symbol.name.contentEquals("module-info")) {
            dropUnresolved(symbol);
        }
        if (!attempt(symbol)) {
            // An annotation whose value has an error cannot be written.
            symbol.resetAnnotations();
            for (Symbol member : symbol.getEnclosedElements()) {
                member.resetAnnotations();
                if (member instanceof MethodSymbol) {
                    ((MethodSymbol) member).getParameters().forEach(Symbol::resetAnnotations);
                }
            }
            attempt(symbol);
        }
    }

    private void dropUnresolved(ClassSymbol symbol) {
        Type.ClassType type = (Type.ClassType) symbol.type;
        if (TypeParts.hasError(type.supertype_field)) {
            Type erased = types.erasure(type.supertype_field);
            type.supertype_field = erased.isErroneous() ? object : erased;
        }
        List<Type> interfaces = List.nil();
        for (Type each : symbol.getInterfaces()) {
            Type known = TypeParts.hasError(each) ? types.erasure(each) : each;
            interfaces = known.isErroneous() ? interfaces : interfaces.append(known);
        }
        type.interfaces_field = interfaces;
        for (Symbol member : symbol.getEnclosedElements()) {
            if (!(member instanceof ClassSymbol) && TypeParts.hasError(member.type)) {
                symbol.members().remove(member);
            }
        }
    }

    private boolean attempt(ClassSymbol symbol) {
        try {
            for (Field field : ClassSymbol.class.getFields()) {
                // Up to Java 12 the code generator supplies the constant pool.
                if (field.getName().equals("pool")) {
                    field.set(symbol, field.getType().getConstructor(Types.class).newInstance(types));
                }
            }
            writer.writeClass(symbol);
            return true;
        } catch (Exception | AssertionError unwritable) {
            return false;
        }
    }
}
