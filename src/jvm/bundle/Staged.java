package javalspmcp;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.jdt.core.IBuffer;
import org.eclipse.jdt.core.ICompilationUnit;
import org.eclipse.jdt.core.JavaCore;
import org.eclipse.jdt.core.JavaModelException;
import org.eclipse.jdt.core.WorkingCopyOwner;

/**
 * The files of the change that is being tried out, as JDT's working copies. Only a request that asks for them sees
 * them, so questions about the user's files can be answered meanwhile. An empty text stands for a deleted file.
 */
final class Staged extends WorkingCopyOwner {

    private static volatile Staged current = new Staged();

    /** The texts by the unit on disk, which may not exist. */
    private final Map<ICompilationUnit, String> texts = new HashMap<>();

    private Staged() {}

    /** Null for a request about the files on disk. */
    static Staged of(Request request) {
        return request.all("isStaged").isEmpty() ? null : current;
    }

    /** Replaces all staged files. */
    static synchronized List<Json> set(Request request) throws JavaModelException {
        for (ICompilationUnit copy : JavaCore.getWorkingCopies(current)) {
            copy.discardWorkingCopy();
        }
        Staged staged = new Staged();
        List<String> uris = request.all("file");
        for (int index = 0; index < uris.size(); index++) {
            staged.texts.put(Units.at(uris.get(index)), request.all("text").get(index));
        }
        current = staged;
        for (ICompilationUnit unit : staged.texts.keySet()) {
            unit.getWorkingCopy(staged, null);
        }
        return List.of();
    }

    /** Null for a file that the change leaves alone. */
    String textOf(ICompilationUnit unit) {
        return texts.get(unit.getPrimary());
    }

    @Override
    public IBuffer createBuffer(ICompilationUnit copy) {
        IBuffer buffer = super.createBuffer(copy);
        String text = textOf(copy);
        if (text != null) {
            buffer.setContents(text);
        }
        return buffer;
    }
}
