// Keeps a rendering failure inside the part that failed.

import { CircleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { toApiError } from "../ipc";
import { t } from "../locales";
import { Button } from "./Button";
import { Placeholder } from "./notices";

export class Boundary extends Component<{ children: ReactNode }, { message?: string }> {
  state: { message?: string } = {};

  static getDerivedStateFromError(error: unknown) {
    return { message: toApiError(error).message };
  }

  render() {
    const { message } = this.state;
    if (message === undefined) return this.props.children;
    return (
      <Placeholder icon={CircleAlert} text={t("common.drawFailed", { message })}>
        <Button onClick={() => this.setState({ message: undefined })}>{t("common.retry")}</Button>
      </Placeholder>
    );
  }
}
