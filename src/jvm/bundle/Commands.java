package javalspmcp;

import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.eclipse.core.runtime.IProgressMonitor;
import org.eclipse.core.runtime.OperationCanceledException;
import org.eclipse.jdt.ls.core.internal.IContentProvider;
import org.eclipse.jdt.ls.core.internal.JavaLanguageServerPlugin;

/**
 * Our bundle's one entry point in jdtls. It resolves the bindings in the files that it is given, and answers with facts
 * as JSON text. It is registered as a content provider, since jdtls would run a command on the thread that reads all
 * messages, and wait for the index there.
 *
 * The daemon asks for the content of a made-up URI. We fetch the request for that URI from the daemon with a client
 * command, and return the answer as the content. src/jdtls/client.ts is the other side.
 */
public final class Commands implements IContentProvider {

    static {
        Sweeper.start();
    }

    /** jdtls matches a URI in quadratic time, so the URI is only a key by which the daemon is asked for the request. */
    @Override
    public String getContent(URI uri, IProgressMonitor monitor) {
        try {
            Object line = JavaLanguageServerPlugin.getInstance()
                .getClientConnection()
                .executeClientCommand(uri.toString());
            return line instanceof String text ? answerInTurn(new Request(text), monitor) : "";
        } catch (OperationCanceledException cancelled) {
            return "";
        } catch (Exception | LinkageError | StackOverflowError error) {
            JavaLanguageServerPlugin.logException("Our bundle failed", error);
            return Json.of(new Json().with("failure", error.toString()));
        }
    }

    /** A request comes after the indexing, unless it is an early one. */
    private static String answerInTurn(Request request, IProgressMonitor monitor) throws Exception {
        if (request.all("isEarly").isEmpty()) {
            SecondaryTypes.await(monitor);
            return answer(request, monitor);
        }
        IndexDelay.begin();
        try {
            return answer(request, monitor);
        } finally {
            IndexDelay.end();
        }
    }

    private static String answer(Request request, IProgressMonitor monitor) throws Exception {
        Bindings bindings = new Bindings();
        List<Json> facts = new ArrayList<>();
        Collector collector;
        try {
            collector = switch (request.one("do")) {
                case "names" -> new Names(
                    Set.copyOf(request.all("name")),
                    !request.all("isBrief").isEmpty(),
                    bindings,
                    facts
                );
                case "implementers" -> new Implementers(request.one("type"), request.all("method"), bindings, facts);
                case "supertypes" -> new Supertypes(bindings, facts);
                case "everything" -> new Everything(bindings, facts);
                case "trees" -> new Trees(request, bindings, facts);
                case "declarations" -> new Declarations(request, facts);
                case "imports" -> new Imports(request, facts);
                case "search" -> new Search(request, facts, monitor);
                default -> null;
            };
            if (collector == null) {
                return Json.of(new Json().with("facts", answerWithoutWalk(request, monitor)));
            }
        } catch (CodePattern.Malformed error) {
            return Json.of(new Json().with("malformed", error.getMessage()).with("offset", error.offset));
        }
        Units.bind(request, collector, monitor);
        return Json.of(
            new Json().with("facts", facts).with("bindings", bindings.table).with("errors", collector.errors)
        );
    }

    private static List<Json> answerWithoutWalk(Request request, IProgressMonitor monitor) throws Exception {
        return switch (request.one("do")) {
            case "replacement" -> Replacement.factsOf(request);
            case "autoConfigurations" -> AutoConfigurations.factsOf(request);
            case "stage" -> Staged.set(request);
            case "style" -> Style.set(request);
            default -> Restructuring.factsOf(request, monitor);
        };
    }
}
