package javalspmcp;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.platform.engine.Filter;

/**
 * Asks the project's version of Surefire what its settings mean on the JUnit Platform. Surefire's provider is on the
 * class path, and works out its filters and configuration parameters when it is constructed. It is never run.
 */
final class SurefireProvider {

    private static final String ORDER = "setupRunOrder";

    private final Object provider;

    SurefireProvider(Map<String, String> properties) throws ReflectiveOperationException {
        Class<?> type = Class.forName("org.apache.maven.surefire.junitplatform.JUnitPlatformProvider");
        Constructor<?> constructor = type.getConstructors()[0];
        Class<?> parameters = constructor.getParameterTypes()[0];
        provider = constructor.newInstance(
            Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] { parameters }, (self, method, args) -> {
                if (method.getName().equals("getProviderProperties")) {
                    return properties;
                }
                Class<?> wanted = method.getReturnType();
                return method.getName().equals("getTestRequest") ? testRequest(wanted, properties) : blank(wanted);
            })
        );
    }

    /** Its constructor differs between versions, and only the patterns for tests matter. */
    private static Object testRequest(Class<?> type, Map<String, String> properties)
        throws ReflectiveOperationException {
        Constructor<?> constructor = type.getConstructors()[0];
        Object[] values = new Object[constructor.getParameterCount()];
        for (int index = 0; index < values.length; index++) {
            Class<?> each = constructor.getParameterTypes()[index];
            values[index] = each.getSimpleName().equals("TestListResolver")
                ? each.getConstructor(String.class).newInstance(properties.getOrDefault("requestedTest", ""))
                : blank(each);
        }
        return constructor.newInstance(values);
    }

    private static Object blank(Class<?> type) {
        if (type == boolean.class) {
            return false;
        }
        return type == int.class ? (Object) 0 : type == List.class ? Collections.emptyList() : null;
    }

    Filter<?>[] filters() throws ReflectiveOperationException {
        return (Filter<?>[]) call("getFilters");
    }

    @SuppressWarnings("unchecked")
    Map<String, String> configurationParameters() throws ReflectiveOperationException {
        // From version 3.6 on, Surefire's runOrder becomes parameters too.
        if (Arrays.stream(provider.getClass().getDeclaredMethods()).anyMatch(each -> each.getName().equals(ORDER))) {
            call(ORDER);
        }
        return (Map<String, String>) call("getConfigurationParameters");
    }

    private Object call(String name) throws ReflectiveOperationException {
        Method method = provider.getClass().getDeclaredMethod(name);
        method.setAccessible(true);
        return method.invoke(provider);
    }
}
