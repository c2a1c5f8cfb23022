package javalspmcp;

import java.util.ArrayList;
import java.util.List;
import org.eclipse.core.runtime.IProgressMonitor;
import org.eclipse.jdt.ls.core.internal.IDelegateCommandHandler;

/** Our bundle's one entry point in jdtls. It binds the files that it is given, and answers with facts as JSON text. */
public final class Commands implements IDelegateCommandHandler {

    @Override
    public Object executeCommand(String id, List<Object> arguments, IProgressMonitor monitor) throws Exception {
        Request request = new Request((String) arguments.get(0));
        Bindings bindings = new Bindings();
        List<Json> facts = new ArrayList<>();
        Collector collector;
        try {
            collector = switch (request.one("do")) {
                case "names" -> new Names(request, bindings, facts);
                case "implementers" -> new Implementers(request, bindings, facts);
                case "trees" -> new Trees(request, bindings, facts);
                case "imports" -> new Imports(request, facts);
                case "search" -> new Search(request, facts);
                default -> null;
            };
            if (collector == null) {
                return Json.of(new Json().with("facts", answerWithoutWalk(request, monitor)));
            }
        } catch (CodePattern.Malformed error) {
            return Json.of(new Json().with("malformed", error.getMessage()).with("offset", error.offset));
        }
        Units.bind(request, collector, monitor);
        return Json.of(new Json().with("facts", facts).with("bindings", bindings.table));
    }

    private static List<Json> answerWithoutWalk(Request request, IProgressMonitor monitor) throws Exception {
        return switch (request.one("do")) {
            case "replacement" -> Replacement.factsOf(request);
            case "style" -> Style.set(request);
            default -> Restructuring.factsOf(request, monitor);
        };
    }
}
