import { Failure } from "../../../base/errors.js";
import { some } from "../../../base/words.js";
import type { Document } from "../../../files/document.js";
import type { Draft } from "../../../session/draft.js";
import { fromTextEdits } from "../engine/edits.js";
import { profileOf, settingPrefix } from "../engine/formatter-profile.js";
import { indentationOf } from "../engine/indentation.js";
import { ownFormatterOf } from "../engine/own-formatter.js";
import type { Rewrite } from "../engine/rewrite.js";
import { scopeText, sourcesInScope } from "../engine/scope.js";
import { setStyle } from "../engine/style.js";
import type { Proposal } from "../steps/step.js";

/**
 * The settings without a profile. No style is then set for comments and manual line breaks, so they stay as they are.
 */
const gentle: Record<string, string> = {
  [`${settingPrefix}comment.format_javadoc_comments`]: "false",
  [`${settingPrefix}comment.format_markdown_comments`]: "false",
  [`${settingPrefix}comment.format_block_comments`]: "false",
  [`${settingPrefix}comment.format_line_comments`]: "false",
  [`${settingPrefix}join_wrapped_lines`]: "false",
  [`${settingPrefix}use_on_off_tags`]: "true",
};

/**
 * Leaves out the files that the build formats with another tool. Eclipse's style would undo that tool's, and fail the
 * build's check.
 */
function withoutOwnFormatter(draft: Draft, documents: Document[]): Document[] {
  const formatters = documents.map(({ path }) => ownFormatterOf(draft, path, profileOf(draft, path)));
  const open = documents.filter((_, index) => !formatters[index]);
  const own = formatters.find(Boolean);
  if (!own) return open;
  const left = scopeText(documents.filter((_, index) => formatters[index]));
  const message = `The build formats ${left} with ${own.name}, whose style is not Eclipse's. Run: ${own.command}`;
  if (open.length === 0) throw new Failure("refused", message, { command: own.command });
  draft.warn("not_changed", `Left out. ${message}`);
  return open;
}

export async function format(rewrite: Rewrite, file: string | undefined): Promise<Proposal> {
  const { draft } = rewrite;
  const documents = withoutOwnFormatter(draft, await sourcesInScope(draft, file));
  await setStyle(draft, {});
  const styles = new Set<string>();
  for (const document of documents) {
    rewrite.formatted.add(document.path);
    const profile = profileOf(draft, document.path);
    const settings = profile?.settings ?? gentle;
    const own = indentationOf(document);
    const character = settings[`${settingPrefix}tabulation.char`];
    // jdtls always overrides the settings with these two options.
    const indentation = {
      insertSpaces: character ? character === "space" : own.insertSpaces,
      tabSize: Number(settings[`${settingPrefix}tabulation.size`] ?? own.tabSize),
    };
    const params = { textDocument: { uri: document.uri }, options: { ...settings, ...indentation } };
    const edits = await draft.request("format", params);
    rewrite.edit(document.path, fromTextEdits(document.text, edits ?? []));
    styles.add(profile?.path ?? "Eclipse's style and the file's own indentation");
  }
  const [scope, style] = [scopeText(documents), some([...styles], 3)];
  return { title: `Format ${scope} by ${style}`, ifEmpty: `Nothing to do: ${scope} already formatted by ${style}.` };
}
