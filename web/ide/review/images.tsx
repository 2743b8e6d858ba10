import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Change } from "../../sdk/types.gen";
import { t } from "../../ui/i18n/language";
import type { Workspace } from "../workspace";

interface VersionProps {
  workspace: Workspace;
  path: string;
  side: "base" | "staged" | "disk";
  label: string;
}

function Version({ workspace, path, side, label }: VersionProps): JSX.Element {
  const [file, setFile] = useState<{ size: number; url?: string } | "absent">();
  const [pixels, setPixels] = useState("");
  useEffect(() => {
    const read = workspace
      .agent()
      .then(async ({ files }) => {
        const blob = await files.blob(path, { side });
        // With this type, the address opened in a tab is a download and never a page of this origin.
        const inert = blob.slice(0, blob.size, "application/octet-stream");
        const url = URL.createObjectURL(inert);
        setFile({ size: blob.size, url });
        return url;
      })
      .catch(() => setFile("absent"));
    return () => void read.then((url) => url && URL.revokeObjectURL(url));
  }, []);
  const facts = file === "absent" ? t("could not be read") : file && `${pixels}${t("{n} bytes", { n: file.size })}`;
  return (
    <figure>
      <figcaption>
        <strong>{label}</strong> <span class="muted">{facts}</span>
      </figcaption>
      {file !== "absent" && file?.url && (
        <img
          src={file.url}
          alt={label}
          onError={() => setFile({ size: file.size })}
          onLoad={({ currentTarget: image }) => setPixels(`${image.naturalWidth} × ${image.naturalHeight} · `)}
        />
      )}
    </figure>
  );
}

/** A file that is not text: its size before and after, and its picture if the browser can draw one. */
export function Versions({ workspace, change }: { workspace: Workspace; change: Change }): JSX.Element {
  const { path, from, kind, conflict } = change;
  return (
    <div class="ide-versions">
      {kind !== "create" && <Version workspace={workspace} path={from || path} side="base" label={t("Before")} />}
      {conflict && <Version workspace={workspace} path={path} side="disk" label={t("Mine")} />}
      {kind !== "delete" && <Version workspace={workspace} path={path} side="staged" label={t("After")} />}
    </div>
  );
}
