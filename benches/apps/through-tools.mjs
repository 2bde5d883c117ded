// Runs a task's script in a new visitor's tab, and judges how it ended.
import { isDeepStrictEqual } from "node:util";
import { Cannot } from "../tasks/calling.mjs";
import { startAgent } from "./agent.mjs";
import { faultInState, signIn } from "./attempt.mjs";

function faultInAnswer(given, { answer, tolerated = [] }) {
  if (answer === undefined) return undefined;
  const isRight = Array.isArray(answer)
    ? isDeepStrictEqual(given.filter((one) => !tolerated.includes(one)).sort(), answer.toSorted())
    : given === answer;
  return isRight ? undefined : `${JSON.stringify(given)}, not ${JSON.stringify(answer)}`;
}

/**
 * `{outcome, reason, calls, definitions}`. The outcome is "right", "cannot", "WRONG", or "FAILED"
 * if the script itself broke.
 */
export async function throughTools(browser, application, question, script) {
  const visitor = await browser.createBrowserContext();
  let agent;
  const ended = (outcome, reason) => ({
    outcome,
    reason,
    calls: agent?.calls ?? [],
    definitions: [...(agent?.definitions.values() ?? [])],
  });
  try {
    const page = await visitor.newPage();
    page.setDefaultTimeout(120_000);
    await page.goto(application.url + application.home);
    if (question.signedIn) {
      await signIn(page, application);
      await page.reload();
    }
    agent = await startAgent(page, question.ask);
    const answer = await script(agent, question);
    const fault =
      faultInAnswer(answer, question) ?? (await faultInState(page, application, question));
    return fault ? ended("WRONG", fault) : ended("right");
  } catch (error) {
    return ended(error instanceof Cannot ? "cannot" : "FAILED", error.message);
  } finally {
    await visitor.close();
  }
}
