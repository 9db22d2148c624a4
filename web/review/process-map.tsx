import dagre from "@dagrejs/dagre";
import { type ReactElement, useMemo } from "react";
import { percent } from "../../src/core/words.ts";
import type { Insights } from "../../src/review/schemas.ts";

type ProcessMap = Insights["map"];
type Shares = { readonly deviant: number; readonly normal: number };
type Point = { readonly x: number; readonly y: number };

const NODE = { width: 168, height: 38 };
const MOST_LETTERS = 24;
const MOST_ROWS = 14;
const LEAST_GAP = 0.05;
const LEAST_RATIO = 1.15;
const ENDS = [
  ["-1", "start"],
  ["-2", "end"],
];

/** The group in which something is clearly more common. */
function leaning({ deviant, normal }: Shares): "deviant" | "normal" | "both" {
  if (Math.abs(deviant - normal) < LEAST_GAP || Math.max(deviant, normal) < LEAST_RATIO * Math.min(deviant, normal))
    return "both";
  return deviant > normal ? "deviant" : "normal";
}

function sharesText({ deviant, normal }: Shares): string {
  return `▲ ${percent(deviant)}  ● ${percent(normal)}`;
}

function curveThrough(points: readonly Point[]): string {
  const bends = points.slice(1, -1).map(({ x, y }, at) => {
    const next = points[at + 2];
    return at + 3 === points.length
      ? `Q${x},${y} ${next.x},${next.y}`
      : `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}`;
  });
  return `M${points[0].x},${points[0].y}${bends.join("")}`;
}

/** Dagre draws a step from a node to itself badly, so that is a small loop on the node's right. */
function loopAt(node: Point): Point & { points: Point[] } {
  const [x, y] = [node.x + NODE.width / 2, node.y];
  return {
    x: x + 74,
    y,
    points: [
      { x, y: y - 10 },
      { x: x + 26, y: y - 14 },
      { x: x + 26, y: y + 14 },
      { x, y: y + 10 },
    ],
  };
}

function laidOut({ nodes, edges }: ProcessMap) {
  const graph = new dagre.graphlib.Graph().setGraph({ nodesep: 22, ranksep: 22, edgesep: 14, marginx: 60, marginy: 8 });
  for (const [id] of ENDS) graph.setNode(id, { width: 48, height: 20 });
  for (const at of nodes.keys()) graph.setNode(String(at), { ...NODE });
  for (const edge of edges.filter(({ from, to }) => from !== to)) {
    const label = leaning(edge) === "both" ? {} : { width: 92, height: 14, labelpos: "c" };
    graph.setEdge(String(edge.from), String(edge.to), { ...label, weight: 1 + Math.round(10 * edge.normal) });
  }
  dagre.layout(graph);
  return graph;
}

export function ProcessMapView({ map }: { map: ProcessMap }): ReactElement {
  const graph = useMemo(() => laidOut(map), [map]);
  const { width, height } = graph.graph();
  const nameOf = (node: number): string => map.nodes[node]?.activity ?? ENDS[-1 - node][1];
  const edges = map.edges.map((edge) => ({
    ...edge,
    kind: leaning(edge),
    laid:
      edge.from === edge.to ? loopAt(graph.node(String(edge.from))) : graph.edge(String(edge.from), String(edge.to)),
  }));
  const partings = edges
    .filter(({ kind }) => kind !== "both")
    .sort((a, b) => Math.abs(b.deviant - b.normal) - Math.abs(a.deviant - a.normal));
  return (
    <div className="map">
      <svg
        viewBox={`0 0 ${width} ${height}`}
        style={{ maxWidth: width }}
        role="img"
        aria-label="Process map. The table beside it lists the same differences."
      >
        {["deviant", "normal", "both"].map((kind) => (
          <marker
            key={kind}
            id={`tip-${kind}`}
            className={kind}
            viewBox="0 0 8 8"
            refX="7"
            refY="4"
            markerWidth="9"
            markerHeight="9"
            markerUnits="userSpaceOnUse"
            orient="auto"
          >
            <path d="M0 0L8 4L0 8z" />
          </marker>
        ))}
        {edges.map(({ from, to, kind, laid, deviant, normal }) => (
          <path
            key={`${from} ${to}`}
            className={`edge ${kind}`}
            d={curveThrough(laid.points)}
            strokeWidth={1 + 2 * Math.max(deviant, normal)}
            markerEnd={`url(#tip-${kind})`}
          />
        ))}
        {partings.map((edge) => (
          <text key={`${edge.from} ${edge.to}`} className={`shares ${edge.kind}`} x={edge.laid.x} y={edge.laid.y}>
            {sharesText(edge)}
          </text>
        ))}
        {ENDS.map(([id, name]) => (
          <text key={id} className="shares" x={graph.node(id).x} y={graph.node(id).y}>
            {name}
          </text>
        ))}
        {map.nodes.map((node, at) => (
          <g
            key={node.activity}
            className={`node ${leaning(node)}`}
            transform={`translate(${graph.node(String(at)).x},${graph.node(String(at)).y})`}
          >
            <title>{node.activity}</title>
            <rect x={-NODE.width / 2} y={-NODE.height / 2} {...NODE} rx={5} />
            <text y={-7}>
              {node.activity.length > MOST_LETTERS ? `${node.activity.slice(0, MOST_LETTERS - 1)}…` : node.activity}
            </text>
            <text y={9} className="shares">
              {sharesText(node)}
            </text>
          </g>
        ))}
      </svg>
      <table className="ruled">
        <thead>
          <tr>
            <th>Step</th>
            <th className="number">▲ deviant</th>
            <th className="number">● normal</th>
          </tr>
        </thead>
        <tbody>
          {partings.slice(0, MOST_ROWS).map(({ from, to, deviant, normal }) => (
            <tr key={`${from} ${to}`}>
              <th scope="row">
                {nameOf(from)} → {nameOf(to)}
              </th>
              <td className="number">{deviant > normal ? <b>{percent(deviant)}</b> : percent(deviant)}</td>
              <td className="number">{normal > deviant ? <b>{percent(normal)}</b> : percent(normal)}</td>
            </tr>
          ))}
          {!partings.length && (
            <tr>
              <td colSpan={3} className="faint">
                The two groups take much the same steps.
              </td>
            </tr>
          )}
        </tbody>
      </table>
    </div>
  );
}
