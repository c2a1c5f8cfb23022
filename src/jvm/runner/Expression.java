package javalspmcp;

import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;

/** The debugger adds an expression's code to a copy of this class, which gives it the members that javac let it use. */
public final class Expression {

    private Expression() {}

    /** The site is named "get", "put" or "call". It has one receiver, or none for a static member. */
    public static CallSite link(
        MethodHandles.Lookup lookup,
        String how,
        MethodType site,
        String owner,
        String name,
        int receivers
    ) throws ReflectiveOperationException {
        Class<?> named = Class.forName(owner, false, lookup.lookupClass().getClassLoader());
        MethodType own = site.dropParameterTypes(0, receivers);
        try {
            return new ConstantCallSite(find(lookup, how, named, name, own, receivers == 0).asType(site));
        } catch (IllegalAccessException isHidden) {
            for (Class<?> type = named; type != null; type = type.getSuperclass()) {
                MethodHandle handle = how.equals("call")
                    ? method(lookup, type, name, own)
                    : field(lookup, how, type, name);
                if (handle != null) {
                    return new ConstantCallSite(handle.asFixedArity().asType(site));
                }
            }
            throw isHidden;
        }
    }

    private static MethodHandle find(
        MethodHandles.Lookup lookup,
        String how,
        Class<?> type,
        String name,
        MethodType own,
        boolean isStatic
    ) throws ReflectiveOperationException {
        if (how.equals("call")) {
            return (isStatic ? lookup.findStatic(type, name, own) : lookup.findVirtual(type, name, own)).asFixedArity();
        }
        if (how.equals("get")) {
            Class<?> value = own.returnType();
            return isStatic ? lookup.findStaticGetter(type, name, value) : lookup.findGetter(type, name, value);
        }
        Class<?> value = own.parameterType(0);
        return isStatic ? lookup.findStaticSetter(type, name, value) : lookup.findSetter(type, name, value);
    }

    private static MethodHandle method(MethodHandles.Lookup lookup, Class<?> type, String name, MethodType own)
        throws IllegalAccessException {
        try {
            Method method = type.getDeclaredMethod(name, own.parameterArray());
            method.setAccessible(true);
            return lookup.unreflect(method);
        } catch (NoSuchMethodException notHere) {
            return null;
        }
    }

    private static MethodHandle field(MethodHandles.Lookup lookup, String how, Class<?> type, String name)
        throws IllegalAccessException {
        try {
            Field field = type.getDeclaredField(name);
            field.setAccessible(true);
            return how.equals("get") ? lookup.unreflectGetter(field) : lookup.unreflectSetter(field);
        } catch (NoSuchFieldException notHere) {
            return null;
        }
    }
}
