export const T = { slope: 0.1, pull: 0.02, smooth: 1, steps: 60, copies: 4000, ...JSON.parse(process.env.T ?? "{}") };
