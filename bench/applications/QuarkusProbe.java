package probe;

import io.quarkus.arc.Arc;
import io.quarkus.arc.ClientProxy;
import io.quarkus.arc.InjectableBean;
import io.quarkus.arc.Subclass;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.DynamicFeature;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.Provider;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/**
 * Tells what a started Quarkus application knows of its own handlers and beans, and which bean each field really holds.
 * Every other route answers with the name of its handler, and does not run it.
 */
@Path("/probe")
public class QuarkusProbe {

    private static final List<String> HANDLERS = new ArrayList<>();

    /** The framework calls this once for each method that serves a route. */
    @Provider
    public static class Handlers implements DynamicFeature {

        @Override
        public void configure(ResourceInfo info, FeatureContext context) {
            if (isOwn(info.getResourceClass())) {
                String name = info.getResourceClass().getCanonicalName() + "#" + info.getResourceMethod().getName();
                HANDLERS.add("handler\t" + name);
                ContainerRequestFilter filter = request ->
                    request.abortWith(Response.ok().header("handler", name).build());
                context.register(filter);
            }
        }
    }

    @GET
    public String lists() throws IllegalAccessException {
        List<String> lines = new ArrayList<>(HANDLERS);
        for (Bean<?> found : Arc.container().beanManager().getBeans(Object.class, Any.Literal.INSTANCE)) {
            InjectableBean<?> bean = (InjectableBean<?>) found;
            if (!isOwn(bean.getBeanClass())) {
                continue;
            }
            String name = bean.getImplementationClass().getCanonicalName();
            lines.add("bean\t" + name);
            Object instance = ClientProxy.unwrap(Arc.container().instance(bean).get());
            for (Class<?> type = bean.getImplementationClass(); isOwn(type); type = type.getSuperclass()) {
                for (Field field : type.getDeclaredFields()) {
                    field.setAccessible(true);
                    Object value = Modifier.isStatic(field.getModifiers()) ? null : field.get(instance);
                    if (value != null) {
                        lines.add("injection\t" + name + "\t" + classOf(value).getCanonicalName());
                    }
                }
            }
        }
        return String.join("\n", lines);
    }

    private static Class<?> classOf(Object value) {
        if (value instanceof ClientProxy proxy) {
            return proxy.arc_bean().getImplementationClass();
        }
        Class<?> type = value instanceof Subclass ? value.getClass().getSuperclass() : value.getClass();
        // A configuration mapping is an instance of a generated class.
        return type.getName().endsWith("$$CMImpl") ? type.getInterfaces()[0] : type;
    }

    private static boolean isOwn(Class<?> type) {
        return type != null && type.getName().startsWith(System.getProperty("probe.package"));
    }
}
