"use client";
import { listModels, speak } from "pixeltalk";
import { useState } from "react";

export default function Page() {
  const [result, setResult] = useState("");

  async function speakReply() {
    const words = [];
    try {
      const { body } = await fetch("/api/chat");
      const onWord = ({ word }) => words.push(word);
      const outcome = await speak(body.pipeThrough(new TextDecoderStream()), { onWord });
      const [{ state }] = await listModels();
      setResult(JSON.stringify({ words, completed: outcome.completed, state }));
    } catch (error) {
      setResult(JSON.stringify({ error: error.message }));
    }
  }

  return (
    <main>
      <talking-pixel suppressHydrationWarning></talking-pixel>
      <button onClick={speakReply}>Ask</button>
      <output>{result}</output>
    </main>
  );
}
