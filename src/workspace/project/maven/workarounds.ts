const inModule = /^\s*(\$\{(project\.)?basedir\}[\\/]|\$\{project\.build\.directory\}[\\/]|\.\/)?\w(?![^]*(\.\.|\$))/;
const comment = /<!--[^]*?-->/g;
const multiRelease = /<multiReleaseOutput>\s*true/;

/** A pom as the mirror holds it: what jdtls cannot import is blanked, so every position stays. */
export function importablePom(content: Buffer): Buffer {
  const blank = (part: string): string => part.replace(/\S/g, " ");
  const text = content
    .toString("latin1")
    .replace(comment, blank)
    // The importer crashes on a resource folder above the module, which is a common way to ship a licence.
    .replace(/<(resource|testResource)>[^]*?<\/\1>/g, (resource) =>
      resource.replace(/(?<=<directory>)[^<]*/, (folder) =>
        inModule.test(folder) ? folder : folder.replace(/\S/g, "_"),
      ),
    )
    // The compiler reports false errors in the version-specific sources of a multi-release jar.
    .replace(/<execution>[^]*?<\/execution>/g, (execution) =>
      multiRelease.test(execution) ? blank(execution) : execution,
    );
  return Buffer.from(text, "latin1");
}
