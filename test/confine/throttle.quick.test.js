// The share of a core that pausing leaves a busy program, on a clock of the test's own.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CpuBudget } from '../../src/runtime/limits/throttle.ts';

test('a busy program gets its limit to within 2 points, however unevenly it is sampled', () => {
  const gapsMs = fc.array(fc.integer({ min: 10, max: 100 }), { minLength: 1 });
  const check = (percent, gaps) => {
    const budget = new CpuBudget(percent / 100);
    let isPaused = false;
    let used = 0;
    let elapsed = 0;
    for (let sample = 0; elapsed < 60; sample++) {
      const seconds = gaps[sample % gaps.length] / 1000;
      const busy = isPaused ? 0 : seconds;
      isPaused = budget.isOverdrawn(busy, seconds);
      used += busy;
      elapsed += seconds;
    }
    expect(Math.abs((100 * used) / elapsed - percent)).toBeLessThan(2);
  };
  fc.assert(fc.property(fc.integer({ min: 1, max: 15 }), gapsMs, check), { seed: 1 });
});
