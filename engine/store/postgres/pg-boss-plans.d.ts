declare module 'pg-boss/src/plans.js' {
  const plans: {
    /** Takes the queue's name and the most jobs to fetch as `$1` and `$2`. */
    fetchNextJob(schema: string): (options: { includeMetadata: boolean; priority: boolean }) => string;
    failJobsByTimeout(schema: string): string;
  };
  export default plans;
}
