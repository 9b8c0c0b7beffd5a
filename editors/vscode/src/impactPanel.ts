// The impact graph as a page without scripts, on which each node is a link to its code.

import * as vscode from "vscode";
import { type ImpactGraph, layOut, type Node } from "./impactGraph";
import { fullName, identity, OPEN_COMMAND, pathAndLine } from "./items";
import type { Impact } from "./protocol";

/** A picture shrinks to fit its panel, but no further than this; then it scrolls. */
const SMALLEST_SCALE = 0.75;

function escape(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function nodeLink({ item, role, possible, x = 0, y = 0, width, height }: Node): string {
  const place = { uri: item.uri, selectionRange: item.selectionRange };
  const options = { viewColumn: vscode.ViewColumn.Beside };
  // VS Code decodes a command link's arguments twice, and `uri` holds escapes of its own.
  const query = encodeURIComponent(encodeURIComponent(JSON.stringify([place, options])));
  const box = `left:${x - width / 2}px;top:${y - height / 2}px;width:${width}px;height:${height}px`;
  const name = escape(fullName(item));
  const where = pathAndLine(item);
  return `<a class="node ${role}${possible ? " possible" : ""}" style="${box}"
    href="command:${OPEN_COMMAND}?${escape(query)}" title="${name}\n${escape(where)}">
    <span>${name}</span><small>${escape(where.slice(where.lastIndexOf("/") + 1))}</small></a>`;
}

function picture(graph: ImpactGraph): string {
  const { width = 0, height = 0 } = graph.graph();
  const arrows = graph.edges().map((edge) => {
    const points = graph.edge(edge).points?.map(({ x, y }) => `${x},${y}`) ?? [];
    return `<polyline points="${points.join(" ")}" marker-end="url(#arrow)"/>`;
  });
  const nodes = graph.nodes().map((id) => nodeLink(graph.node(id)));
  return `<svg viewBox="0 0 ${width} ${height}"
    style="min-width:${width * SMALLEST_SCALE}px;max-width:${width}px">
    <marker id="arrow" refX="7" refY="3.5" markerWidth="7" markerHeight="7" orient="auto">
      <path d="M0,0 L7,3.5 L0,7 z"/></marker>
    ${arrows.join("")}
    <foreignObject width="${width}" height="${height}">${nodes.join("")}</foreignObject></svg>`;
}

function body(impact: Impact): string {
  const graph = layOut(impact);
  const affected = [...impact.callers, ...impact.tests];
  if (!affected.length) return "<p>No caller or test was found.</p>";
  const hidden = affected.filter((each) => !graph.hasNode(identity(each))).length;
  return `<p><span class="key changed">changed</span> <span class="key caller">caller</span>
    <span class="key test">test</span> <span class="key caller possible">possible</span>
    ${hidden ? `&ensp;${hidden} more are listed in the Impact view.` : ""}</p>${picture(graph)}`;
}

export class ImpactPanel implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private latest?: { subject: string; impact: Impact };
  private readonly media: vscode.Uri;

  constructor(extension: vscode.Uri) {
    this.media = vscode.Uri.joinPath(extension, "media");
  }

  /** An open picture follows the Impact view. */
  update(subject: string, impact: Impact): void {
    this.latest = { subject, impact };
    void vscode.commands.executeCommand("setContext", "cqs-lsp.hasImpact", true);
    this.draw();
  }

  show(): void {
    if (!this.panel) {
      this.panel = vscode.window.createWebviewPanel(
        "cqs-lsp.impactGraph",
        "Impact",
        vscode.ViewColumn.Active,
        {
          enableCommandUris: [OPEN_COMMAND],
          localResourceRoots: [this.media],
        },
      );
      this.panel.onDidDispose(() => (this.panel = undefined));
      this.draw();
    }
    this.panel.reveal();
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private draw(): void {
    if (!this.panel || !this.latest) return;
    const { webview } = this.panel;
    const style = webview.asWebviewUri(vscode.Uri.joinPath(this.media, "graph.css"));
    this.panel.title = `Impact of ${this.latest.subject}`;
    webview.html = `<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy"
        content="default-src 'none'; style-src ${webview.cspSource} 'unsafe-inline'">
      <link rel="stylesheet" href="${escape(style.toString())}">
      </head><body>${body(this.latest.impact)}</body></html>`;
  }
}
