package javalspmcp;

import java.io.IOException;
import java.util.concurrent.Callable;

/** Keeps javac warm. It runs on any JDK from 8 on. src/compile/server.ts is the other side. */
public final class CompileServer {

    private CompileServer() {}

    public static void main(String[] args) throws IOException {
        Resident.serve(CompileServer::answer);
    }

    private static Object answer(Request request) throws Exception {
        switch (request.one("do")) {
            case "compile":
                return new Compilation(request).run();
            case "sites":
                return new Compilation(request).sites();
            case "uses":
                return new Compilation(request).uses();
            case "shrink":
                System.gc();
                return new Json();
            default:
                // JavaModules needs Java 9, and is not compiled on Java 8, so it is loaded by name.
                Class<?> modules = Class.forName("javalspmcp.JavaModules");
                return ((Callable<?>) modules.getDeclaredConstructor(Request.class).newInstance(request)).call();
        }
    }
}
