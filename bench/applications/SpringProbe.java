package probe;

import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.util.ClassUtils;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import org.springframework.web.util.ServletRequestPathUtils;

/** Writes what a started Spring Boot application knows of its own routes, beans and injections, and then ends it. */
public final class SpringProbe implements ApplicationListener<ApplicationReadyEvent> {

    private final List<String> lines = new ArrayList<>();

    @Override
    public void onApplicationEvent(ApplicationReadyEvent event) {
        ConfigurableListableBeanFactory factory = event.getApplicationContext().getBeanFactory();
        for (String profile : event.getApplicationContext().getEnvironment().getActiveProfiles()) {
            add("profile", profile);
        }
        for (String name : factory.getBeanDefinitionNames()) {
            noteBean(factory, name);
        }
        noteRoutes(factory.getBean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class));
        try {
            Files.write(Path.of(System.getProperty("probe.file")), lines);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
        Runtime.getRuntime().halt(0);
    }

    private void noteBean(ConfigurableListableBeanFactory factory, String name) {
        RootBeanDefinition definition = (RootBeanDefinition) factory.getMergedBeanDefinition(name);
        Class<?> type = factory.getType(name);
        Method producer = definition.getResolvedFactoryMethod();
        if (type == null || !isOwn(producer == null ? ClassUtils.getUserClass(type) : producer.getDeclaringClass())) {
            return;
        }
        if (!definition.isAutowireCandidate() && name.startsWith("scopedTarget.")) {
            return;
        }
        add("bean", name);
        for (String dependency : factory.getDependenciesForBean(name)) {
            if (!dependency.equals(definition.getFactoryBeanName())) {
                add("injection", name, dependency);
            }
        }
    }

    private void noteRoutes(RequestMappingHandlerMapping mapping) {
        mapping.getHandlerMethods().forEach((info, handler) -> {
            List<String> methods = info.getMethodsCondition().getMethods().stream().map(Enum::name).toList();
            for (String route : isOwn(handler.getBeanType()) ? info.getPatternValues() : List.<String>of()) {
                for (String method : methods.isEmpty() ? List.of("ANY") : methods) {
                    add("route", method, route.isEmpty() ? "/" : route, nameOf(handler));
                    noteWinner(mapping, method.replace("ANY", "GET"), route.replaceAll("\\{.*?\\}+|\\*+", "7"));
                }
            }
        });
    }

    /** Asks Spring for the handler of a request without a query and without headers. */
    private void noteWinner(RequestMappingHandlerMapping mapping, String method, String path) {
        Map<Object, Object> attributes = new HashMap<>();
        Object request = Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] { HttpServletRequest.class },
            (proxy, called, arguments) ->
                switch (called.getName()) {
                    case "getMethod" -> method;
                    case "getRequestURI", "getServletPath" -> path;
                    case "getContextPath" -> "";
                    case "getAttribute" -> attributes.get(arguments[0]);
                    case "setAttribute" -> attributes.put(arguments[0], arguments[1]);
                    case "getHeaders", "getHeaderNames", "getParameterNames" -> Collections.emptyEnumeration();
                    case "getParameterMap" -> Map.of();
                    default -> called.isDefault() ? InvocationHandler.invokeDefault(proxy, called) : null;
                }
        );
        try {
            ServletRequestPathUtils.parseAndCache((HttpServletRequest) request);
            var chain = mapping.getHandler((HttpServletRequest) request);
            if (chain != null && chain.getHandler() instanceof HandlerMethod handler && isOwn(handler.getBeanType())) {
                add("request", method, path.isEmpty() ? "/" : path, nameOf(handler));
            }
        } catch (Exception refused) {
            // The route needs a parameter or a content type that this request lacks.
            add("refused", method, path);
        }
    }

    private static String nameOf(HandlerMethod handler) {
        return handler.getMethod().getDeclaringClass().getCanonicalName() + "#" + handler.getMethod().getName();
    }

    private static boolean isOwn(Class<?> type) {
        if (Proxy.isProxyClass(type)) {
            return isOwn(type.getInterfaces()[0]);
        }
        var source = type.getProtectionDomain().getCodeSource();
        return source != null && source.getLocation().getPath().endsWith("/target/classes/");
    }

    private void add(String... cells) {
        lines.add(String.join("\t", cells));
    }
}
